import { join } from 'node:path';
import type { Board } from '../core/schema.ts';
import { KnownError } from '../system/errors.ts';
import { readIfPresent, writeDurably } from '../system/files.ts';
import { Damaged, parseBoard } from './format.ts';
import type { Place } from './locate.ts';
import { BoardLost, backupFiles, copyFile, readBoard } from './read.ts';
import { withBoardLock } from './write.ts';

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
      await readBoard(place);
      return null;
    } catch (error) {
      if (!(error instanceof BoardLost)) throw error;
    }
    const { from, bytes, board } = await newestGoodSpare(place);
    const corrupt = readIfPresent(place.boardFile);
    const damaged = corrupt ? join(place.stateDir, `corrupt-${Date.now()}.json`) : undefined;
    if (corrupt && damaged) writeDurably(damaged, corrupt);
    writeDurably(copyFile(place), bytes);
    writeDurably(place.boardFile, bytes);
    return { from, tasks: board.tasks.length, damaged };
  });
}

async function newestGoodSpare(place: Place): Promise<{ from: string; bytes: Buffer; board: Board }> {
  for (const from of [copyFile(place), ...backupFiles(place)]) {
    const bytes = readIfPresent(from);
    try {
      if (bytes) return { from, bytes, board: await parseBoard(bytes) };
    } catch (error) {
      if (!(error instanceof Damaged)) throw error;
    }
  }
  throw new KnownError(
    'Neither the copy nor any backup holds a good board.',
    `Repair ${place.boardFile} by hand: it is JSON with one task to a line. Branches and reports are untouched.`,
  );
}
