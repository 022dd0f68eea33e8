import type { Item, Run, Task } from '../../core/schema.ts';
import { findItem, isSubtask } from '../../core/task.ts';
import { TRADES } from '../../core/workflows.ts';
import { renderPrompt } from '../../render/prompt.ts';
import { readRole } from '../../render/roles.ts';
import { shorten, technicalSpec } from '../../reports/excerpts.ts';
import { redactText } from '../../secrets/copied.ts';
import { readEvidence, readStoredReport, recordFile, storedReportFile } from '../../store/records.ts';
import { readIfPresent } from '../../system/files.ts';
import { type Context, commandLine, waiver, worktreeOf } from '../context.ts';

/** Gathers what the run's agent should know, and nothing that it should not. */
export function composePrompt(context: Context, task: Task, run: Run, setupFailure?: string): Promise<string> {
  const { place, settings } = context;
  const item = findItem(task, run.item);
  const readsCold = TRADES[run.agent] === 'validator';
  const reports = (readsCold ? [] : latestRuns(task).filter((earlier) => bearsOn(earlier, task, item))).map(
    (earlier) => ({
      run: earlier,
      text: shorten(readStoredReport(place, task, earlier.id), storedReportFile(place, task, earlier.id), earlier.id),
    }),
  );
  const evidence = readEvidence(place, task);
  const prompt = renderPrompt({
    task,
    item,
    run,
    settings,
    instructions: readRole(place.root, run.agent).instructions,
    cwd: worktreeOf(place, item),
    verify: waiver(settings, task) ? undefined : commandLine(context, 'verify', item.id),
    spec: readsCold && task.plan ? technicalSpec(readStoredReport(place, task, task.plan)) : undefined,
    reports,
    // Evidence about another subtask would only mislead.
    evidence: evidence?.base === item.baseCommit ? evidence : null,
    feedback: task.feedback && readIfPresent(recordFile(place, task, task.feedback))?.toString(),
    setupFailure,
  });
  return redactText(context, prompt);
}

/** The newest report of each agent on each item, from the current plan on. */
export function latestRuns(task: Task): Run[] {
  const planned = Math.max(
    0,
    task.runs.findIndex(({ id }) => id === task.plan),
  );
  const reported = task.runs.slice(planned).filter((run) => run.verdict && !run.voided);
  return reported.filter(
    (run) => run === reported.findLast(({ agent, item }) => agent === run.agent && item === run.item),
  );
}

/** Of other subtasks only the builders' reports matter, and to a subtask only those that it comes after. */
function bearsOn(run: Run, task: Task, item: Item): boolean {
  if (run.item === task.id || run.item === item.id) return true;
  return TRADES[run.agent] === 'builder' && (!isSubtask(item) || item.after.includes(run.item));
}
