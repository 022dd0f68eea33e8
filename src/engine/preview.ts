import { nextStep } from '../core/next-step.ts';
import type { Run, Task } from '../core/schema.ts';
import { openRuns } from '../core/task.ts';
import { transition } from '../core/transition.ts';
import { readTask } from '../store/read.ts';
import { type Action, boardIsBusy, dispatchAll, dispatchOf, restingAction } from './action.ts';
import { answering } from './advance.ts';
import type { Context } from './context.ts';
import { composePrompt } from './steps/briefing.ts';
import { newRun } from './steps/dispatching.ts';
import { perform } from './steps/perform.ts';
import { requireTests } from './steps/starting.ts';

/** The action that `advance` would give, as far as that can be known without changing anything. */
export async function preview(context: Context, id: string): Promise<Action> {
  const action = await answering(context, id, async () => foresee(context, await readTask(context.place, id)));
  return { ...action, preview: true };
}

async function foresee(context: Context, task: Task): Promise<Action> {
  const { limits } = context.settings;
  const step = nextStep(task, limits);
  if (step?.kind === 'start' || step?.kind === 'branch' || step?.kind === 'cap') {
    return foresee(context, transition(task, await perform(context, task, step), limits));
  }
  if (!step) return restingAction(context, task) ?? describeRuns(context, task, []);
  if (step.kind !== 'dispatch') return boardIsBusy(context, task.id);
  requireTests(context, task);
  const commit = task.head ?? task.baseCommit ?? '';
  return describeRuns(
    context,
    task,
    step.orders.map((order, index) => newRun(context, task, order, index, order.item.head ?? commit)),
  );
}

async function describeRuns(context: Context, task: Task, foreseen: Run[]): Promise<Action> {
  const [first, ...others] = await Promise.all(
    [...openRuns(task), ...foreseen].map(async (run) =>
      dispatchOf(context, task, run, await composePrompt(context, task, run), !foreseen.includes(run)),
    ),
  );
  return first ? dispatchAll(task, [first, ...others]) : boardIsBusy(context, task.id);
}
