import { nextStep, type Step } from '../core/next-step.ts';
import type { Run, Task } from '../core/schema.ts';
import { openRuns } from '../core/task.ts';
import { type Event, transition } from '../core/transition.ts';
import { isBeforeSplit } from '../core/workflows.ts';
import { redactText } from '../secrets/copied.ts';
import { readTask } from '../store/read.ts';
import { clearStall, noteBlocked } from '../store/stalls.ts';
import { updateTask } from '../store/write.ts';
import { Blocked } from '../system/errors.ts';
import { type Action, boardIsBusy, dispatchAll, restingAction } from './action.ts';
import { postOutcome } from './channel-posts.ts';
import { type Context, pipelineCommand } from './context.ts';
import { StillRunning, Withdrawn } from './jobs/requests.ts';
import { announce } from './steps/dispatching.ts';
import { afterwards, perform } from './steps/perform.ts';
import { withTaskLock } from './task-lock.ts';

export interface AdvanceOptions {
  /** How many runs may be out at once, and be named in the answer. */
  mostRuns?: number;
  /** The run whose report led to this call, as it stood before. Runs that others handed out are only waited for. */
  reported?: Run;
}

/** Does everything that is the board's to do, and says whose turn it then is. */
export function advance(context: Context, id: string, options: AdvanceOptions = {}): Promise<Action> {
  clearStall(context.place, id);
  return notingBlocks(context, id, async () => {
    const action = await withTaskLock(context, id, async () => {
      let task = await readTask(context.place, id);
      const known = new Set(task.runs.map((run) => run.id));
      const due = (): Step | null => nextStep(task, context.settings.limits, options.mostRuns);
      for (let step = due(); step; step = due()) task = await take(context, task, step);
      await postOutcome(context, task);
      return restingAction(context, task) ?? (await runsOut(context, task, known, options));
    });
    return action ?? boardIsBusy(context, id);
  });
}

/** As `advance`, but it does not start a task, or plan one, for a caller who asks only for subtasks. */
export function advanceSubtasks(context: Context, id: string, mostRuns?: number): Promise<Action> {
  return answering(context, id, async () => {
    const task = await readTask(context.place, id);
    if (isBeforeSplit(task) && !task.stop) {
      throw new Blocked(
        `${id} is in ${task.state}, so no subtask can start yet.`,
        `Run ${pipelineCommand(context, id)}`,
      );
    }
    return advance(context, id, { mostRuns });
  });
}

/** Performs a step outside the board's lock, then records what came of it, unless a person has decided otherwise since. */
export async function take(context: Context, task: Task, step: Step): Promise<Task> {
  let event: Event;
  try {
    event = await perform(context, task, step);
  } catch (error) {
    if (error instanceof Withdrawn) return readTask(context.place, task.id);
    throw error;
  }
  const after = await updateTask(context.place, task.id, (current) =>
    current.epoch === task.epoch ? transition(current, event, context.settings.limits) : current,
  );
  await afterwards(context, after, event);
  return after;
}

/** Turns a refusal, or work that outlasts the call, into its action. */
export async function answering(context: Context, id: string, work: () => Promise<Action>): Promise<Action> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof StillRunning) return boardIsBusy(context, id);
    if (!(error instanceof Blocked)) throw error;
    return { action: 'blocked', task: id, error: await redactText(context, error.message), hint: error.hint };
  }
}

/** As `answering`, for work that stands still once it is blocked, which `status` should then say. */
export async function notingBlocks(context: Context, id: string, work: () => Promise<Action>): Promise<Action> {
  const action = await answering(context, id, work);
  if (action.action === 'blocked') noteBlocked(context.place, id, `${action.error}\n${action.hint}`);
  return action;
}

async function runsOut(context: Context, task: Task, known: Set<string>, options: AdvanceOptions): Promise<Action> {
  const open = openRuns(task);
  const { reported, mostRuns } = options;
  const isOurs = (run: Run): boolean => !reported || !known.has(run.id) || followsFrom(task, reported, run);
  const dispatches = [];
  for (const run of open.filter(isOurs).slice(0, mostRuns)) {
    dispatches.push(await announce(context, task, run, known.has(run.id)));
  }
  const [first, ...others] = dispatches;
  if (first) return dispatchAll(task, [first, ...others]);
  const reason = 'Other runs are still out. Hand in each report as it comes.';
  return { action: 'wait', task: task.id, reason, waitingFor: open.map((run) => run.id) };
}

/** A repeated report is given again what followed from it, in case the first answer was lost. */
function followsFrom(task: Task, reported: Run, run: Run): boolean {
  const { endedAt = '' } = task.runs.find(({ id }) => id === reported.id) ?? {};
  // A run beside it may have reported at the same moment, and been answered with this dispatch.
  const hadCompany = task.runs.some((other) => other.id !== reported.id && (other.endedAt ?? '') > reported.startedAt);
  return run.startedAt >= endedAt && (reported.status !== 'open' || !hadCompany);
}
