import { halt } from './moves.ts';
import type { Run, Task } from './schema.ts';
import { endRun } from './task.ts';
import { type Verdict, verdictWord } from './verdict.ts';
import { displayName } from './vocabulary.ts';

export type Usage = Pick<Run, 'tokens' | 'costUsd'>;

const MOST_PARSE_ERRORS = 3;

/** Closes the run. Its verdict takes effect once its work has been collected. */
export function acceptReport(
  before: Task,
  runId: string,
  report: { verdict: Verdict; digest: string; usage: Usage },
  now: string,
): Task {
  return withOpenRun(before, runId, (run) => {
    Object.assign(run, report.usage, { verdict: verdictWord(report.verdict), digest: report.digest });
    endRun(run, now);
  });
}

export function countParseError(before: Task, runId: string, error: string, now: string): Task {
  return withOpenRun(before, runId, (run, task) => {
    run.parseErrors = (run.parseErrors ?? 0) + 1;
    if (run.parseErrors < MOST_PARSE_ERRORS) return;
    endRun(run, now);
    halt(task, { reason: `${displayName(run.agent)} gave no usable verdict in ${MOST_PARSE_ERRORS} tries. ${error}` });
  });
}

function withOpenRun(before: Task, runId: string, change: (run: Run, task: Task) => void): Task {
  const task = structuredClone(before);
  const run = task.runs.find(({ id, status }) => id === runId && status === 'open');
  if (!run) return before;
  change(run, task);
  return task;
}
