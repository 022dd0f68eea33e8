import { closeBugs, fileBug } from './bugs.ts';
import { clip, plural } from './phrases.ts';
import type { Criterion, Item, Setback, Stop, Task } from './schema.ts';
import { isSubtask, newCriterion, pendingSubtasks } from './task.ts';
import { displayName, type State } from './vocabulary.ts';
import {
  currentStage,
  measures,
  type Stage,
  stageFor,
  stagesOf,
  statesOf,
  TRADES,
  type Trade,
  WORKFLOWS,
} from './workflows.ts';

// The only functions that change an item's state. They work on a draft that their caller has copied.

export interface Limits {
  retries: number;
  runs: number;
  usd: number;
}

const LONGEST_REASON = 600;

/** Goes on to the stage's next duty or, after the last, to the next state. */
export function proceed(task: Task, item: Item): void {
  const duties = currentStage(task, item)?.duties ?? [];
  delete item.setback;
  item.duty = duties[item.duty ? duties.indexOf(item.duty) + 1 : 0];
  if (!item.duty) leave(task, item);
}

/** One state forward, if the guard allows it. */
export function leave(task: Task, item: Item): void {
  const missing = currentStage(task, item)?.guard(task);
  if (missing) throw new Error(`${item.id} cannot leave ${item.state}: ${missing}`);
  const states = statesOf(task, item);
  enter(task, item, states[states.indexOf(item.state) + 1] ?? item.state);
  if (!currentStage(task, item)) closeBugs(task, item);
  if (isSubtask(item)) {
    if (pendingSubtasks(task).length === 0) finishSplit(task);
  } else if (task.recheck || currentStage(task)?.needless?.(task)) {
    delete task.recheck;
    proceed(task, task);
  }
}

/** The last subtask is in. If the task was changed meanwhile, its own builder has the next turn, not the checks. */
export function finishSplit(task: Task): void {
  if (!task.setback) proceed(task, task);
}

/** Puts the item at the start of a state, and voids whatever would let it leave unexamined. */
export function enter(task: Task, item: Item, state: State): void {
  item.state = state;
  delete item.duty;
  const stage = currentStage(task, item);
  if (isSubtask(item) || !stage) return;
  if (measures(stage)) delete task.checked;
  const trade = TRADES[stage.agents[0]];
  if (trade === 'planner') voidPlan(task);
  if (trade !== 'tester') delete task.approval;
  if (trade === 'planner' || trade === 'builder') delete task.recheck;
  task.criteria = task.criteria.map((criterion) =>
    isStale(criterion, trade)
      ? { ...newCriterion(criterion.id, criterion.text, criterion.kind), given: criterion.given }
      : criterion,
  );
}

/** A failure stands while the builder mends it; any other status, until the code may change. */
function isStale({ status }: Criterion, entering: Trade): boolean {
  if (entering === 'planner') return true;
  return entering === (status === 'failed' ? 'reviewer' : 'builder');
}

/** Spends one of the retries of the stage's agent on this item, or stops the task where none is left. */
export function sendBack(
  task: Task,
  item: Item,
  stage: Stage,
  setback: Setback,
  limits: Limits,
  critical = false,
): void {
  if (stage === stageFor('builder', task, item)) protectTesterWork(task);
  enter(task, item, stage.state);
  item.setback = { ...setback, reason: clip(setback.reason, LONGEST_REASON) };
  const [agent] = stage.agents;
  const { escalates } = WORKFLOWS[task.workflow];
  const isGrave = critical && escalates;
  if (isGrave || !hasRetryLeft(item, stage, limits)) {
    const spent = `${displayName(agent)} has used ${plural(limits.retries, 'retry', 'retries')} on ${item.id}.`;
    const reason = `${isGrave ? `A finding on ${item.id} is critical.` : spent} ${item.setback.reason}`;
    halt(task, {
      reason: escalates ? `HOUSTON escalates, and has filed the bug ${fileBug(task, item, reason)}. ${reason}` : reason,
    });
    return;
  }
  item.setback.cycle = (item.retries?.[agent] ?? 0) + 1;
  item.retries = { ...item.retries, [agent]: item.setback.cycle };
}

export function hasRetryLeft(item: Item, stage: Stage, limits: Limits): boolean {
  return (item.retries?.[stage.agents[0]] ?? 0) < limits.retries;
}

/** The branch has moved since it was measured: back to the last stage that measures it, without its agents. */
export function remeasure(task: Task, head: string): void {
  const stage = stagesOf(task).findLast(measures) ?? stagesOf(task)[0];
  enter(task, task, stage.state);
  task.head = head;
  task.duty = stage.duties[0];
}

/** Several subtasks may stop before anyone looks, so the reasons add up. */
export function halt(task: Task, stop: Stop): void {
  if (task.stop?.reason === stop.reason) return;
  task.stop = task.stop ? { ...task.stop, ...stop, reason: `${task.stop.reason}\n${stop.reason}` } : stop;
}

/** Once work leaves the tester's hands, its tests are guarded like those of the base. */
export function protectTesterWork(task: Task): void {
  const stage = currentStage(task);
  if (!stage || TRADES[stage.agents[0]] !== 'tester' || !task.approval || !task.head) return;
  task.testerWork = {
    since: task.testerWork?.since ?? task.approval.commit,
    commit: task.head,
    names: Object.values(task.mapping?.tests ?? {}).flat(),
  };
}

function voidPlan(task: Task): void {
  for (const key of [
    'plan',
    'confidence',
    'guards',
    'mapping',
    'testerWork',
    'weakProofRetried',
    'evidence',
  ] as const) {
    delete task[key];
  }
  for (const subtask of task.subtasks) {
    // One that was finished elsewhere, before it was imported, stays so.
    if (subtask.state === 'cancelled' || (subtask.state === 'done' && !subtask.branch)) continue;
    // What was merged, or built on the task's own branch, has nothing left to continue from.
    if (subtask.state === 'done' || subtask.branch === task.branch) {
      subtask.branch = null;
      delete subtask.worktree;
    }
    enter(task, subtask, 'todo');
    delete subtask.setback;
    delete subtask.retries;
  }
}
