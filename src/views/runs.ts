import type { Item, Run, Task } from '../core/schema.ts';
import type { Agent, Model } from '../core/vocabulary.ts';

export interface RunRow {
  run: string;
  /** The task or subtask. */
  task: string;
  agent: Agent;
  model: Model;
  verdict: string | null;
  /** 0 for a run that spent no retry. */
  retry: number;
  startedAt: string;
  /** Null while it runs. */
  seconds: number | null;
  tokens: number | null;
  costUsd: number | null;
}

export function runRow(run: Run): RunRow {
  const { agent, model, startedAt, endedAt } = run;
  return {
    run: run.id,
    task: run.item,
    agent,
    model,
    verdict: run.verdict ?? null,
    retry: run.retry?.cycle ?? 0,
    startedAt,
    seconds: endedAt ? secondsBetween(startedAt, endedAt) : null,
    tokens: run.tokens ?? null,
    costUsd: run.costUsd ?? null,
  };
}

/** A task's runs include those of its subtasks. */
export function runsOf(task: Task, item: Item = task): Run[] {
  return item === task ? task.runs : task.runs.filter((run) => run.item === item.id);
}

/** Equal for the runs of one agent on one item. */
export function workOf({ item, agent }: Run): string {
  return `${item} ${agent}`;
}

/** Zero where a clock was set back or a time is unreadable, which would otherwise spoil every sum. */
function secondsBetween(start: string, end: string): number {
  return Math.max(0, Date.parse(end) - Date.parse(start)) / 1000 || 0;
}
