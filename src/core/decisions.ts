import { Blocked } from '../system/errors.ts';
import { enter, halt, leave, remeasure } from './moves.ts';
import type { Board, Subtask, Task } from './schema.ts';
import { endRun, findTask, isUnfinished, newSubtask, pendingSubtasks, spending } from './task.ts';
import type { State } from './vocabulary.ts';
import { comesAfter } from './waiting.ts';
import { currentStage, isBeforeSplit, stageFor, stagesOf, statesOf } from './workflows.ts';

// What a person may decide. Each returns the changed task, or the very same one where there is nothing to do.

export function move(before: Task, target: State): Task {
  const { id, state } = before;
  const states = statesOf(before);
  if (target === 'cancelled') throw new Blocked('move goes forward only.', `Run \`constellation cancel ${id}\`.`);
  refuseStopped(before);
  if (states.indexOf(target) !== states.indexOf(state) + 1) {
    const refusal = target === state ? `${id} is already in ${state}.` : `${id} cannot go from ${state} to ${target}.`;
    throw new Blocked(refusal, `It moves one step at a time: ${states.join(' → ')}.`);
  }
  const missing = currentStage(before)?.guard(before) ?? (before.duty && 'the board is still at work on it');
  if (missing) {
    throw new Blocked(`${id} cannot leave ${state}: ${missing}.`, `Run \`constellation pipeline ${id} --exec\`.`);
  }
  return decide(before, (task) => leave(task, task));
}

export function edit(
  before: Task,
  changes: Partial<Pick<Task, 'title' | 'description' | 'priority'>>,
  now: string,
): Task {
  const { title = before.title, description = before.description, priority = before.priority } = changes;
  if (title === before.title && description === before.description) {
    return priority === before.priority ? before : { ...before, priority };
  }
  if (before.state === 'done') throw new Blocked(`${before.id} is done.`, 'Create a new task for further changes.');
  return decide(before, (task) => {
    Object.assign(task, { title, description, priority });
    if ((task.cancelledIn ?? task.state) === 'todo') return;
    voidRuns(task, now);
    enter(task, task, stagesOf(task)[0].state);
    if (!task.stop?.orphaned) delete task.stop;
    delete task.retries;
    task.setback = { reason: 'A person changed the task after work had begun. That work is still on the branch.' };
    if (task.cancelledIn) shelve(task);
  });
}

export function cancel(before: Task, now: string): Task {
  if (before.state === 'cancelled') return before;
  if (before.state === 'done') throw new Blocked(`${before.id} is done.`, 'Only an unfinished task can be cancelled.');
  return decide(before, (task) => {
    voidRuns(task, now);
    shelve(task);
  });
}

/** The cancelled task, then those that stop with it. None where it was cancelled already. */
export function cancelWithDependants(board: Pick<Board, 'tasks'>, id: string, now: string): Task[] {
  const before = findTask(board, id);
  const after = cancel(before, now);
  const dependants = board.tasks.filter((task) =>
    task.state === 'todo' ? comesAfter(task, before) : task.stackedOn === id && isUnfinished(task),
  );
  return after === before ? [] : [after, ...dependants.map((task) => stopDependant(task, id))];
}

export function stopDependant(before: Task, cancelled: string): Task {
  const reason = `${before.id} comes after ${cancelled}, which was cancelled. Resuming goes on without it.`;
  return decide(before, (task) => halt(task, { reason, orphaned: true }));
}

/** `cancelled` holds the prerequisites that the task should no longer wait for. */
export function resume(before: Task, note: string | undefined, cancelled: string[]): Task {
  if (!before.stop && before.state !== 'cancelled') {
    return note && isUnfinished(before) && before.notes?.at(-1) !== note ? withNote({ ...before }, note) : before;
  }
  return decide(before, (task) => {
    const { stop } = task;
    task.state = task.cancelledIn ?? task.state;
    delete task.cancelledIn;
    delete task.stop;
    for (const item of [task, ...task.subtasks]) item.after &&= item.after.filter((id) => !cancelled.includes(id));
    // Whoever takes up a cancelled task has not been shown the findings, so the scan must stop it again.
    if (stop?.secrets && before.state !== 'cancelled') {
      task.acceptedSecrets = [...(task.acceptedSecrets ?? []), ...stop.secrets];
    }
    // Its next checks take the cancelled task's change out of its branch.
    if (task.state === 'human-test' && task.head && cancelled.includes(task.stackedOn ?? ''))
      remeasure(task, task.head);
    if (stop?.returnTo) {
      enter(task, task, stop.returnTo);
      task.setback = { reason: stop.reason };
    }
    if (note) withNote(task, stop?.asks ? `${stop.reason}\n\nThe answer: ${note}` : note);
    task.spentBefore = spending(task);
    grantRetries(task);
  });
}

export function reject(before: Task, note: string): Task {
  refuseStopped(before);
  if (before.state !== 'human-test') {
    throw new Blocked(
      `${before.id} is in ${before.state}, and only a task in human-test can be rejected.`,
      `To change what is being built, run \`constellation edit ${before.id} --desc TEXT\`.`,
    );
  }
  return decide(before, (task) => {
    enter(task, task, stageFor('builder', task).state);
    task.setback = { reason: 'A person tried the change and rejected it. Their note is the last one below.' };
    withNote(task, note);
    task.spentBefore = spending(task);
    grantRetries(task);
  });
}

export function addSubtask(before: Task, draft: Pick<Subtask, 'title' | 'description' | 'after' | 'priority'>): Task {
  if (!isBeforeSplit(before) && !(currentStage(before)?.splits && pendingSubtasks(before).length > 0)) {
    throw new Blocked(
      `${before.id} takes no subtask in the state ${before.state} of the workflow ${before.workflow}.`,
      `Create a task with \`--after ${before.id}\` instead.`,
    );
  }
  return decide(before, (task) => task.subtasks.push({ ...newSubtask(task, draft.title), ...draft, given: true }));
}

export function decide(before: Task, change: (task: Task) => void): Task {
  const task = structuredClone(before);
  task.epoch = (task.epoch ?? 0) + 1;
  delete task.reopened;
  change(task);
  return task;
}

function refuseStopped({ id, state, stop }: Task): void {
  if (state !== 'cancelled' && !stop) return;
  throw new Blocked(`${id} is ${stop ? 'stopped' : state}.`, `Run \`constellation resume ${id}\` first.`);
}

function voidRuns(task: Task, now: string): void {
  for (const run of task.runs) {
    if (run.status === 'open') endRun(run, now);
    if (run.status === 'ended') run.voided = true;
  }
}

function shelve(task: Task): void {
  task.cancelledIn = task.state;
  task.state = 'cancelled';
}

function withNote(task: Task, note: string): Task {
  task.notes = [...(task.notes ?? []), note];
  return task;
}

export function grantRetries(task: Task): void {
  for (const item of [task, ...task.subtasks]) {
    delete item.retries;
    delete item.setback?.cycle;
  }
}
