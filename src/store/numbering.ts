import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { taskId, taskNumber } from '../core/ids.ts';
import type { Board } from '../core/schema.ts';
import { readIfPresent } from '../system/files.ts';
import type { Place } from './locate.ts';

/**
 * Takes the next id; the caller holds the board's lock. The last number is also kept outside the board,
 * so that neither an older backup nor a task deleted by hand brings an id back into use.
 */
export function takeTaskId(place: Place, board: Board): string {
  const file = join(place.stateDir, 'last-task');
  const noted = Number(readIfPresent(file)?.toString()) || 0;
  const number = board.tasks.reduce((highest, { id }) => Math.max(highest, taskNumber(id)), noted) + 1;
  // Overwritten without truncating, so that the file is never empty; the number only grows.
  writeFileSync(file, String(number), { flag: noted ? 'r+' : 'w' });
  return taskId(number);
}
