import { join } from 'node:path';
import type { Evidence } from '../checks/evidence.ts';
import { shortRunId } from '../core/ids.ts';
import type { Task } from '../core/schema.ts';
import type { Verdict } from '../core/verdict.ts';
import { readIfPresent, readOwnJson, writeDurably } from '../system/files.ts';
import type { Place } from './locate.ts';

// What is too long for the board lies in a folder for each task, and is written before the board points at it.

export function recordFile(place: Place, task: Pick<Task, 'id'>, name: string): string {
  return join(place.stateDir, 'tasks', task.id, name);
}

export function storedReportFile(place: Place, task: Task, run: string): string {
  return recordFile(place, task, `${shortRunId(run)}.report.md`);
}

export function storedPromptFile(place: Place, task: Task, run: string): string {
  return recordFile(place, task, `${shortRunId(run)}.prompt.md`);
}

/** The latest report that had no usable verdict. */
export function draftFile(place: Place, task: Task, run: string): string {
  return recordFile(place, task, `${shortRunId(run)}.draft.md`);
}

export function logFile(place: Place, task: Task, run: string): string {
  return recordFile(place, task, `${shortRunId(run)}.log`);
}

export function bodyFile(place: Place, task: Task): string {
  return recordFile(place, task, 'pull-request.md');
}

export function storeReport(place: Place, task: Task, run: string, text: string, verdict: Verdict): void {
  writeDurably(storedReportFile(place, task, run), text);
  writeDurably(verdictFile(place, task, run), JSON.stringify(verdict));
}

export function readStoredReport(place: Place, task: Task, run: string): string {
  return readIfPresent(storedReportFile(place, task, run))?.toString() ?? '';
}

export function readStoredVerdict(place: Place, task: Task, run: string): Verdict | null {
  return readOwnJson(verdictFile(place, task, run));
}

export function readEvidence(place: Place, task: Task): Evidence | null {
  return task.evidence ? readOwnJson(recordFile(place, task, task.evidence)) : null;
}

function verdictFile(place: Place, task: Task, run: string): string {
  return recordFile(place, task, `${shortRunId(run)}.verdict.json`);
}
