import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Board, Task } from '../core/schema.ts';
import { findTask } from '../core/task.ts';
import { InputError, KnownError } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';
import { Damaged, parseBoard } from './format.ts';
import type { Place } from './locate.ts';

const RESTORE = 'Run `constellation doctor --restore` to bring back the newest good board.';

/** The board is corrupt, or gone while something to restore it from survives. */
export class BoardLost extends KnownError {
  override readonly exitCode: number = 2;
}

/** Needs no lock: a write replaces the file in one rename. */
export async function readBoard(place: Place): Promise<Board> {
  const bytes = readIfPresent(place.boardFile);
  if (!bytes) {
    if (hasSpare(place)) throw new BoardLost(`${place.boardFile} is missing, but a copy of it survives.`, RESTORE);
    throw new InputError(`There is no board at ${place.boardFile}.`, 'Run `constellation init` to make one.');
  }
  try {
    return await parseBoard(bytes, readIfPresent(copyFile(place))?.equals(bytes));
  } catch (error) {
    if (!(error instanceof Damaged)) throw error;
    const foreign = 'Repair it, or name another file with --board: `doctor --restore` has no copy to bring back.';
    throw new BoardLost(`${place.boardFile} is corrupt: ${error.message}.`, hasSpare(place) ? RESTORE : foreign);
  }
}

export async function readTask(place: Place, id: string): Promise<Task> {
  return findTask(await readBoard(place), id);
}

export function copyFile(place: Place): string {
  return join(place.stateDir, 'board.json');
}

/** Newest first. */
export function backupFiles(place: Place): string[] {
  return [1, 2, 3].map((age) => `${place.boardFile}.bak.${age}`);
}

export function hasSpare(place: Place): boolean {
  return [copyFile(place), ...backupFiles(place)].some(existsSync);
}
