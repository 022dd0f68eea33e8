import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { taskId, taskNumber } from '../core/ids.ts';
import type { Task } from '../core/schema.ts';
import { readIfPresent } from '../system/files.ts';
import type { BoardLines } from './lines.ts';
import type { Place } from './locate.ts';

// The last number is also kept outside the board, so that neither an older backup nor a task deleted by hand
// brings an id back into use.

/** Takes the next id; the caller holds the board's lock. */
export function takeTaskId(place: Place, board: BoardLines): string {
  const id = taskId(lastTaskNumber(place, board.lines) + 1);
  reserveTaskIds(place, [{ id }]);
  return id;
}

/** The highest number that was ever used, or that one of these tasks has. */
export function lastTaskNumber(place: Place, tasks: Pick<Task, 'id'>[]): number {
  const noted = Number(readIfPresent(numberFile(place))?.toString()) || 0;
  return tasks.reduce((highest, { id }) => Math.max(highest, taskNumber(id)), noted);
}

/** For many tasks at once, which the caller has numbered on from `lastTaskNumber` under the board's lock. */
export function reserveTaskIds(place: Place, tasks: Pick<Task, 'id'>[]): void {
  // Overwritten without truncating, so that the file is never empty; the number only grows.
  const flag = lastTaskNumber(place, []) ? 'r+' : 'w';
  writeFileSync(numberFile(place), String(lastTaskNumber(place, tasks)), { flag });
}

function numberFile(place: Place): string {
  return join(place.stateDir, 'last-task');
}
