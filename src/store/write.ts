import { copyFileSync, existsSync, linkSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Board, Task } from '../core/schema.ts';
import { findTask } from '../core/task.ts';
import { writeDurably } from '../system/files.ts';
import { withLock } from '../system/lock.ts';
import { serializeBoard } from './format.ts';
import type { Place } from './locate.ts';
import { backupFiles, copyFile, readBoard } from './read.ts';

const LOCK_PATIENCE_MS = 60_000;

/**
 * Lock, re-read, change, write, sync. `change` returns the tasks that it made or replaced; none writes nothing.
 * They are stamped with the time, unless they bring their own.
 */
export function updateBoard<Changed extends Task[]>(
  place: Place,
  change: (board: Board) => Changed,
  { keepTimes = false } = {},
): Promise<Changed> {
  return withBoardLock(place, async () => {
    const board = await readBoard(place);
    const changed = change(board);
    if (changed.length === 0) return changed;
    const now = new Date().toISOString();
    if (!keepTimes) for (const task of changed) task.updatedAt = now;
    writeBoard(place, { ...board, tasks: withChanges(board.tasks, changed) });
    return changed;
  });
}

/** Where `change` returns the very task that it was given, nothing is written. */
export async function updateTask(place: Place, id: string, change: (task: Task, board: Board) => Task): Promise<Task> {
  let after!: Task;
  await updateBoard(place, (board) => {
    const before = findTask(board, id);
    after = change(before, board);
    return after === before ? [] : [after];
  });
  return after;
}

export function withBoardLock<Result>(place: Place, work: () => Promise<Result>): Promise<Result> {
  return withLock(join(place.stateDir, 'board.lock'), LOCK_PATIENCE_MS, work);
}

/** The caller holds the lock. The copy goes first, so it is never older than a board that was confirmed. */
export function writeBoard(place: Place, board: Board): void {
  const bytes = serializeBoard({ ...board, revision: (board.revision ?? 0) + 1 });
  const previous = `${place.boardFile}.bak.0`;
  rmSync(previous, { force: true });
  const hadBoard = existsSync(place.boardFile);
  try {
    if (hadBoard) duplicate(place.boardFile, previous);
    writeDurably(copyFile(place), bytes);
    writeDurably(place.boardFile, bytes);
  } catch (error) {
    rmSync(previous, { force: true });
    throw error;
  }
  if (hadBoard) rotate([previous, ...backupFiles(place)]);
}

/** Changed tasks keep their places, and new ones go last. */
export function withChanges(tasks: Task[], changed: Task[]): Task[] {
  const unplaced = new Map(changed.map((task) => [task.id, task]));
  const known = tasks.map((task) => {
    const replacement = unplaced.get(task.id);
    if (replacement) unplaced.delete(task.id);
    return replacement ?? task;
  });
  return [...known, ...unplaced.values()];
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
