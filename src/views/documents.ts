import { existsSync } from 'node:fs';
import type { Task } from '../core/schema.ts';
import type { Place } from '../store/locate.ts';
import { draftFile, logFile, storedPromptFile, storedReportFile } from '../store/records.ts';
import { readIfPresent } from '../system/files.ts';

export const DOCUMENTS = ['prompt', 'report', 'log'] as const;
export type DocumentKind = (typeof DOCUMENTS)[number];

/** Redacted when it was stored, and kept after the task's worktrees have gone. Null where the run has none. */
export function readDocument(place: Place, task: Task, run: string, kind: DocumentKind): string | null {
  const file = documentFile(place, task, run, kind);
  return (file && readIfPresent(file)?.toString()) ?? null;
}

export function documentsOf(place: Place, task: Task, run: string): DocumentKind[] {
  return DOCUMENTS.filter((kind) => documentFile(place, task, run, kind));
}

function documentFile(place: Place, task: Task, run: string, kind: DocumentKind): string | undefined {
  // A run's name becomes part of a path, and may come from a web request.
  if (!task.runs.some(({ id }) => id === run)) return undefined;
  const candidates = { prompt: [storedPromptFile], report: [storedReportFile, draftFile], log: [logFile] }[kind];
  return candidates.map((file) => file(place, task, run)).find(existsSync);
}
