import {
  appendFileSync,
  copyFileSync,
  existsSync,
  linkSync,
  readdirSync,
  renameSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Board, Task } from '../core/schema.ts';
import { readIfPresent, writeDurably } from '../system/files.ts';
import { type BoardLines, nextRevision, serializeBoard } from './lines.ts';
import type { Place } from './locate.ts';
import { withBoardLock } from './locking.ts';
import { backupFiles, copyFile, openLockedBoard, writingNote } from './read.ts';

/**
 * Lock, re-read, change, write, sync. `change` returns the tasks that it made or replaced; none writes nothing.
 * They are stamped with the time, unless they bring their own.
 */
export function updateBoard<Changed extends Task[]>(
  place: Place,
  change: (board: BoardLines) => Changed,
  { keepTimes = false } = {},
): Promise<Changed> {
  return withBoardLock(place, async () => {
    const board = await openLockedBoard(place);
    const changed = change(board);
    if (changed.length === 0) return changed;
    const now = new Date().toISOString();
    if (!keepTimes) for (const task of changed) task.updatedAt = now;
    replaceBoard(place, board.revised(changed));
    return changed;
  });
}

/** Where `change` returns the very task that it was given, nothing is written. */
export async function updateTask(
  place: Place,
  id: string,
  change: (task: Task, board: BoardLines) => Task,
): Promise<Task> {
  let after!: Task;
  await updateBoard(place, (board) => {
    const before = board.find(id);
    after = change(before, board);
    return after === before ? [] : [after];
  });
  return after;
}

/** The caller holds the lock. */
export function writeBoard(place: Place, board: Board): void {
  replaceBoard(place, [serializeBoard(nextRevision(board))]);
}

/** The copy goes first, so it is never older than a board that was confirmed. */
function replaceBoard(place: Place, pieces: Buffer[]): void {
  const previous = `${place.boardFile}.bak.0`;
  const note = writingNote(place);
  const files = [copyFile(place), place.boardFile];
  removeTemporaryFiles(note, files);
  removeIfPresent(previous);
  const hadBoard = existsSync(place.boardFile);
  try {
    writeFileSync(note, '');
    if (hadBoard) duplicate(place.boardFile, previous);
    for (const file of files) writeDurably(file, pieces, (temp) => appendFileSync(note, `${basename(temp)}\n`));
    if (hadBoard) rotate([previous, ...backupFiles(place)]);
  } finally {
    for (const file of [previous, note]) removeIfPresent(file);
  }
}

/** Those of a writer that was killed. It names each in the note before filling it, so no file of the user's is taken. */
function removeTemporaryFiles(note: string, files: string[]): void {
  const named = readIfPresent(note)?.toString().split('\n').slice(0, -1);
  if (!named) return;
  for (const file of files) {
    for (const name of readdirSync(dirname(file))) {
      const path = join(dirname(file), name);
      const isTemporary = name.replace(/\.\d+$/, '.') === `${basename(file)}.`;
      if (isTemporary && (named.includes(name) || statSync(path).size === 0)) unlinkSync(path);
    }
  }
}

/** `rmSync` would load a module for the same. */
function removeIfPresent(file: string): void {
  if (existsSync(file)) unlinkSync(file);
}

function duplicate(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    // Some file systems have no hard links.
    copyFileSync(from, to);
  }
}

function rotate(newestFirst: string[]): void {
  newestFirst.reduceRight((older, file) => {
    if (existsSync(file)) renameSync(file, older);
    return file;
  });
}
