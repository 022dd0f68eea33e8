import { addUsage, type Usage } from './budget.ts';
import { halt } from './moves.ts';
import type { Run, Task } from './schema.ts';
import { endRun } from './task.ts';
import { type Verdict, verdictWord } from './verdict.ts';
import { displayName } from './vocabulary.ts';

const MOST_PARSE_ERRORS = 3;

/** Closes the run. Its verdict takes effect once its work has been collected. */
export function acceptReport(
  before: Task,
  runId: string,
  report: { verdict: Verdict; digest: string; usage: Usage },
  now: string,
): Task {
  return withOpenRun(before, runId, (run) => {
    addUsage(run, report.usage);
    run.verdict = verdictWord(report.verdict);
    run.digest = report.digest;
    endRun(run, now);
  });
}

export function countParseError(before: Task, runId: string, error: string, now: string, usage: Usage = {}): Task {
  return withOpenRun(before, runId, (run, task) => {
    addUsage(run, usage);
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
