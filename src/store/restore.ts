import { join } from 'node:path';
import type { Board } from '../core/schema.ts';
import { KnownError } from '../system/errors.ts';
import { readIfPresent, writeDurably } from '../system/files.ts';
import { Damaged, parseBoard } from './format.ts';
import { serializeBoard } from './lines.ts';
import type { Place } from './locate.ts';
import { withBoardLock } from './locking.ts';
import { BoardLost, backupFiles, copyFile, openLockedBoard } from './read.ts';

export interface Restored {
  from: string;
  tasks: number;
  /** Where the corrupt board was put, if there was one. */
  damaged?: string;
}

/** Brings back the newest good board, and leaves the backups as they are. Null where the board is sound. */
export function restoreBoard(place: Place): Promise<Restored | null> {
  return withBoardLock(place, async () => {
    try {
      await openLockedBoard(place);
      return null;
    } catch (error) {
      if (!(error instanceof BoardLost)) throw error;
    }
    const { from, board } = await newestGoodSpare(place);
    const bytes = serializeBoard(board);
    const corrupt = readIfPresent(place.boardFile);
    const damaged = corrupt ? join(place.stateDir, `corrupt-${Date.now()}.json`) : undefined;
    if (corrupt && damaged) writeDurably(damaged, corrupt);
    writeDurably(copyFile(place), bytes);
    writeDurably(place.boardFile, bytes);
    return { from, tasks: board.tasks.length, damaged };
  });
}

async function newestGoodSpare(place: Place): Promise<{ from: string; board: Board }> {
  for (const from of [copyFile(place), ...backupFiles(place)]) {
    const bytes = readIfPresent(from);
    try {
      if (bytes) return { from, board: await parseBoard(bytes) };
    } catch (error) {
      if (!(error instanceof Damaged)) throw error;
    }
  }
  throw new KnownError(
    'Neither the copy nor any backup holds a good board.',
    `Repair ${place.boardFile} by hand: it is JSON with one task to a line. Branches and reports are untouched.`,
  );
}
