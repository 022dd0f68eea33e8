import { copyFileSync, existsSync, linkSync, renameSync, unlinkSync, writeFileSync } from 'node:fs';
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
  removeLeftovers(previous, note);
  const hadBoard = existsSync(place.boardFile);
  try {
    if (hadBoard) duplicate(place.boardFile, previous);
    for (const file of [copyFile(place), place.boardFile])
      writeDurably(file, pieces, (temp) => writeFileSync(note, `${temp}\n`));
    if (hadBoard) rotate([previous, ...backupFiles(place)]);
  } finally {
    removeLeftovers(previous, note);
  }
}

/** A writer that is killed leaves its temporary file, which the note names. */
function removeLeftovers(previous: string, note: string): void {
  const temp = readIfPresent(note)
    ?.toString()
    .match(/^(.+)\n$/s)?.[1];
  for (const file of [previous, temp, note]) if (file && existsSync(file)) unlinkSync(file);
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
