import type { Evidence } from '../checks/evidence.ts';
import type { Item, Run, Task } from '../core/schema.ts';
import { findItem, isSubtask } from '../core/task.ts';
import { TRADES } from '../core/workflows.ts';
import { renderPrompt } from '../render/prompt.ts';
import { readRole } from '../render/roles.ts';
import { shorten, technicalSpec } from '../reports/excerpts.ts';
import type { Place } from '../store/locate.ts';
import { readStoredReport, recordFile, storedReportFile } from '../store/records.ts';
import { readOwnJson } from '../system/files.ts';
import { type Context, commandLine, waiver, worktreeOf } from './context.ts';
import { redactText } from './secrets.ts';

/** Gathers what the run's agent should know, and nothing that it should not. */
export function composePrompt(context: Context, task: Task, run: Run, setupFailure?: string): Promise<string> {
  const { place, settings } = context;
  const item = findItem(task, run.item);
  const readsCold = TRADES[run.agent] === 'validator';
  const reports = (readsCold ? [] : earlierRuns(task, item)).map((earlier) => ({
    run: earlier,
    text: shorten(readStoredReport(place, task, earlier.id), storedReportFile(place, task, earlier.id), earlier.id),
  }));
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
    evidence: readEvidence(place, task),
    setupFailure,
  });
  return redactText(context, prompt);
}

export function readEvidence(place: Place, task: Task): Evidence | null {
  return task.evidence ? readOwnJson(recordFile(place, task, task.evidence)) : null;
}

/** The newest report of each agent on each item that bears on this one, from the current plan on. */
export function earlierRuns(task: Task, item: Item): Run[] {
  const planned = Math.max(
    0,
    task.runs.findIndex(({ id }) => id === task.plan),
  );
  const bearsOn = (run: Run): boolean => !isSubtask(item) || [task.id, item.id, ...item.after].includes(run.item);
  const reported = task.runs.slice(planned).filter((run) => run.verdict && !run.voided && bearsOn(run));
  return reported.filter(
    (run) => run === reported.findLast(({ agent, item }) => agent === run.agent && item === run.item),
  );
}
