import { groupBy } from '../core/groups.ts';
import type { Run, Task } from '../core/schema.ts';
import { isDelivered } from '../core/task.ts';
import { AGENTS, type Agent, MODELS, type Model } from '../core/vocabulary.ts';
import { TRADES, writes } from '../core/workflows.ts';
import { type RunRow, runRow, workOf } from './runs.ts';

export interface Statistics {
  runs: RunRow[];
  totals: Totals;
  /** The part of the totals that went into retries. */
  retried: Totals;
  /** Of tasks, where a task passes if all of its work did. */
  firstTime: Rate;
  byAgent: (Share & { agent: Agent })[];
  byModel: (Share & { model: Model })[];
}

export interface Totals {
  runs: number;
  retries: number;
  seconds: number;
  tokens: number;
  costUsd: number;
}

export interface Share extends Totals {
  /** Of first attempts at a plan, code or tests. */
  firstTime: Rate;
}

/** Work counts once its outcome is known: it had to be done again, or its task was delivered without that. */
export interface Rate {
  passed: number;
  of: number;
}

export function statistics(tasks: Iterable<Task>): Statistics {
  const runs: RunRow[] = [];
  const passedRuns = new Map<string, boolean>();
  const passedTasks: boolean[] = [];
  for (const task of tasks) {
    for (const run of task.runs) runs.push(runRow(run));
    const outcomes = firstOutcomes(task);
    for (const { run, passed } of outcomes) passedRuns.set(run, passed);
    if (outcomes.length > 0) passedTasks.push(outcomes.every(({ passed }) => passed));
  }
  const shares = <Key extends 'agent' | 'model'>(key: Key, names: readonly RunRow[Key][]) => {
    const groups = groupBy(runs, (row) => [row[key]]);
    return names.flatMap((name) => {
      const rows = groups.get(name);
      if (!rows) return [];
      const firstTime = rate(rows.flatMap(({ run }) => passedRuns.get(run) ?? []));
      return [{ ...({ [key]: name } as Pick<RunRow, Key>), ...totals(rows), firstTime }];
    });
  };
  return {
    runs,
    totals: totals(runs),
    retried: totals(runs.filter(({ retry }) => retry > 0)),
    firstTime: rate(passedTasks),
    byAgent: shares('agent', AGENTS),
    byModel: shares('model', MODELS),
  };
}

export function totals(rows: RunRow[]): Totals {
  const sum = (key: 'seconds' | 'tokens' | 'costUsd'): number =>
    rows.reduce((total, row) => total + (row[key] ?? 0), 0);
  return {
    runs: rows.length,
    retries: rows.filter(({ retry }) => retry > 0).length,
    seconds: sum('seconds'),
    tokens: sum('tokens'),
    costUsd: sum('costUsd'),
  };
}

function firstOutcomes(task: Task): { run: string; passed: boolean }[] {
  const attempts = groupBy(task.runs.filter(isAttempt), (run) => [workOf(run)]);
  return [...attempts.values()].flatMap(([first, again]) =>
    first && (again || isDelivered(task)) ? [{ run: first.id, passed: !again }] : [],
  );
}

/** Those who only judge work are never sent back, and a run that was closed unanswered attempted nothing. */
function isAttempt({ agent, status, verdict, voided }: Run): boolean {
  return (writes(agent) || TRADES[agent] === 'planner') && !voided && (status === 'open' || verdict !== undefined);
}

function rate(outcomes: boolean[]): Rate {
  return { passed: outcomes.filter(Boolean).length, of: outcomes.length };
}
