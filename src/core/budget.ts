import type { Limits } from './moves.ts';
import type { Run, Task } from './schema.ts';
import { endRun, spending } from './task.ts';

export type Usage = Pick<Run, 'tokens' | 'costUsd'>;

/** Dollars spent since the last `resume`. */
export function usdSpent(task: Task): number {
  return spending(task).usd - (task.spentBefore?.usd ?? 0);
}

/** An answer that could not be used was paid for all the same. */
export function addUsage(run: Run, usage: Usage): void {
  for (const key of ['tokens', 'costUsd'] as const) {
    if (usage[key] !== undefined) run[key] = (run[key] ?? 0) + usage[key];
  }
}

/** Books an attempt that gave no report, and closes its run if that has used up the budget. */
export function chargeRun(before: Task, runId: string, usage: Usage, limits: Limits, now: string): Task {
  const task = structuredClone(before);
  const run = task.runs.find(({ id }) => id === runId);
  if (!run || !(usage.tokens || usage.costUsd)) return before;
  addUsage(run, usage);
  if (run.status === 'open' && usdSpent(task) >= limits.usd) endRun(run, now);
  return task;
}
