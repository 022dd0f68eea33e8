import type { Item, Run, Task } from '../core/schema.ts';
import type { Finding } from '../core/verdict.ts';
import { MODELS, type Model } from '../core/vocabulary.ts';
import type { Place } from '../store/locate.ts';
import { readStoredVerdict } from '../store/records.ts';
import { stallOf } from '../store/stalls.ts';
import { type RunRow, runRow, runsOf, workOf } from './runs.ts';

export interface HistoryEntry extends RunRow {
  /** Why the work came back, on a retry. */
  reason: string | null;
  /** The weaker model of this agent's run before. */
  escalatedFrom: Model | null;
  standing: Standing;
  findings: Finding[];
  /** No later run of this agent on this item has reported, so its findings are the current ones. */
  latest: boolean;
}

/** `closed`: it ended without a usable report. `voided`: a person closed it, so its verdict had no effect. */
export type Standing = 'running' | 'stalled' | 'closed' | 'voided' | 'passed' | 'failed';

const PASSING_VERDICT = /^(READY|CLEAR|COMPLETE|APPROVED|PASS)\b/;

/** The item's runs, oldest first. */
export function history(place: Place, task: Task, item: Item = task): HistoryEntry[] {
  const runs = runsOf(task, item);
  const lastReported = new Map(runs.filter((run) => run.verdict && !run.voided).map((run) => [workOf(run), run]));
  const models = new Map<string, Model>();
  return runs.map((run) => {
    const before = models.get(workOf(run)) ?? run.model;
    models.set(workOf(run), run.model);
    return {
      ...runRow(run),
      reason: run.retry?.reason ?? null,
      escalatedFrom: MODELS.indexOf(before) < MODELS.indexOf(run.model) ? before : null,
      standing: standingOf(place, task, run),
      findings: findingsOf(place, task, run),
      latest: lastReported.get(workOf(run)) === run,
    };
  });
}

function standingOf(place: Place, task: Task, { verdict, voided, endedAt }: Run): Standing {
  if (verdict) return voided ? 'voided' : PASSING_VERDICT.test(verdict) ? 'passed' : 'failed';
  if (endedAt) return 'closed';
  return stallOf(place, task.id) ? 'stalled' : 'running';
}

function findingsOf(place: Place, task: Task, run: Run): Finding[] {
  const verdict = run.verdict ? readStoredVerdict(place, task, run.id) : null;
  return verdict && 'findings' in verdict ? verdict.findings : [];
}
