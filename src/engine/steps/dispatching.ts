import { existsSync, renameSync } from 'node:fs';
import { runId } from '../../core/ids.ts';
import type { Order } from '../../core/next-step.ts';
import type { Run, Task } from '../../core/schema.ts';
import { findItem } from '../../core/task.ts';
import type { Event } from '../../core/transition.ts';
import { readNotes } from '../../git/worktree-state.ts';
import { readRole } from '../../render/roles.ts';
import { storedPromptFile } from '../../store/records.ts';
import { writeDurably } from '../../system/files.ts';
import { type Dispatch, dispatchOf } from '../action.ts';
import { type Context, runFiles, worktreeOf } from '../context.ts';
import { composePrompt } from './briefing.ts';
import { requireTests } from './starting.ts';
import { prepareWorkplace, restoreWorkplace } from './workplace.ts';

/** Opens a run for each order, once its worktree is ready. */
export async function dispatch(context: Context, task: Task, orders: Order[]): Promise<Event> {
  requireTests(context, task);
  const runs: Run[] = [];
  for (const order of orders) {
    const head = await prepareWorkplace(context, task, order.item);
    const run = newRun(context, task, order, runs.length, head);
    const { reportFile } = runFiles(context.place, task, run.id);
    // A restored backup can bring a run's number round again, and that run's report must not pass for this one's.
    if (existsSync(reportFile)) renameSync(reportFile, `${reportFile}.${Date.now()}`);
    runs.push(run);
  }
  return { kind: 'dispatched', item: task.id, runs };
}

/** `position` counts among the runs that are opened together. */
export function newRun(context: Context, task: Task, order: Order, position: number, commit: string): Run {
  return {
    id: runId(task.id, task.runs.length + position + 1),
    item: order.item.id,
    agent: order.agent,
    model: order.model ?? readRole(context.place.root, order.agent).model,
    status: 'open',
    commit,
    startedAt: new Date().toISOString(),
    retry: order.retry,
  };
}

/** The dispatch of an open run. Its prompt file is written anew each time, since the folders that it names can move. */
export async function announce(context: Context, task: Task, run: Run, resumed: boolean): Promise<Dispatch> {
  const item = findItem(task, run.item);
  await restoreWorkplace(context, task, item);
  const { setupFailure } = readNotes(worktreeOf(context.place, item));
  const prompt = await composePrompt(context, task, run, setupFailure?.text);
  writeDurably(runFiles(context.place, task, run.id).promptFile, prompt);
  writeDurably(storedPromptFile(context.place, task, run.id), prompt);
  return dispatchOf(context, task, run, prompt, resumed);
}
