import { join } from 'node:path';
import type { Place } from '../../store/locate.ts';
import { plainName } from '../names.ts';
import { type Redactor, redactorFor } from '../redaction.ts';
import { Database } from './database.ts';

/** Each workspace is a file of its own, so no query can reach another's data. */
export interface Workspace {
  db: Database;
  /** Whatever a caller wrote passes through this before it is stored. */
  redactor(): Promise<Redactor>;
}

/** The workspace of the repository itself. */
export const OWN_WORKSPACE = 'default';

/** One for the whole repository, whichever of its boards is in use. */
export function messagesFolder({ commonDir }: Place): string {
  return join(commonDir, 'constellation', 'messages');
}

export function workspaceFile(folder: string, name: string): string {
  return join(folder, `${plainName(name)}.db`);
}

export function repositoryWorkspace(place: Place, patienceMs?: number): Promise<Workspace> {
  return openWorkspace(messagesFolder(place), OWN_WORKSPACE, place, patienceMs);
}

/** With `place`, the values in that repository's `copy` files are redacted too. */
export async function openWorkspace(
  folder: string,
  name: string,
  place?: Place,
  patienceMs?: number,
): Promise<Workspace> {
  const db = await Database.open(workspaceFile(folder, name), patienceMs);
  return { db, redactor: () => redactorFor(place) };
}
