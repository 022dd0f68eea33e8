import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Board, Task } from '../core/schema.ts';
import { InputError, KnownError } from '../system/errors.ts';
import { holdsExactly, readIfPresent } from '../system/files.ts';
import { Damaged, parseBoard } from './format.ts';
import { BoardLines, isSerialized, serializeBoard } from './lines.ts';
import type { Place } from './locate.ts';

const RESTORE = 'Run `constellation doctor --restore` to bring back the newest good board.';

/** The board is corrupt, or gone while something to restore it from survives. */
export class BoardLost extends KnownError {
  override readonly exitCode: number = 2;
}

/** Parses every task, which `openBoard` spares. */
export async function readBoard(place: Place): Promise<Board> {
  const { header, tasks } = await openBoard(place);
  return { ...header, tasks };
}

/** See `BoardLines.current`. */
export async function readCurrentTasks(place: Place, ...named: string[]): Promise<Task[]> {
  return (await openBoard(place)).current(...named);
}

export async function readTask(place: Place, id: string): Promise<Task> {
  return (await openBoard(place)).find(id);
}

/** Needs no lock: a write replaces the file in one rename. */
export async function openBoard(place: Place): Promise<BoardLines> {
  const bytes = boardBytes(place);
  if (isOurs(place, bytes)) return new BoardLines(bytes);
  if (!existsSync(writingNote(place))) return validated(place, bytes);
  // The copy is ahead in the middle of a write, and waiting for its end is quicker than validating.
  return (await import('./locking.ts')).withBoardLock(place, () => openLockedBoard(place));
}

/** For the holder of the lock. */
export async function openLockedBoard(place: Place): Promise<BoardLines> {
  const bytes = boardBytes(place);
  return isOurs(place, bytes) ? new BoardLines(bytes) : validated(place, bytes);
}

function boardBytes(place: Place): Buffer {
  const bytes = readIfPresent(place.boardFile);
  if (bytes) return bytes;
  if (hasSpare(place)) throw new BoardLost(`${place.boardFile} is missing, but a copy of it survives.`, RESTORE);
  throw new InputError(`There is no board at ${place.boardFile}.`, 'Run `constellation init` to make one.');
}

/** We wrote a board that equals its copy, which spares loading and running the schema. */
function isOurs(place: Place, bytes: Buffer): boolean {
  return isSerialized(bytes) && holdsExactly(copyFile(place), bytes);
}

async function validated(place: Place, bytes: Buffer): Promise<BoardLines> {
  try {
    return new BoardLines(serializeBoard(await parseBoard(bytes)));
  } catch (error) {
    if (!(error instanceof Damaged)) throw error;
    const foreign = 'Repair it, or name another file with --board: `doctor --restore` has no copy to bring back.';
    throw new BoardLost(`${place.boardFile} is corrupt: ${error.message}.`, hasSpare(place) ? RESTORE : foreign);
  }
}

/** Exists while the board is being written. */
export function writingNote(place: Place): string {
  return join(place.stateDir, 'writing');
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
