import { statSync } from 'node:fs';
import type { Board } from '../core/schema.ts';
import type { Place } from '../store/locate.ts';
import { readBoard } from '../store/read.ts';

/** Gives the board as it stands, the task that changed last first, and parses it only once for each change. */
export function cachedBoard(place: Place): () => Promise<Board> {
  let known: { stamp: string; board: Promise<Board> } | undefined;
  return () => {
    const file = statSync(place.boardFile, { bigint: true, throwIfNoEntry: false });
    const stamp = `${file?.ino} ${file?.mtimeNs} ${file?.size}`;
    if (known?.stamp !== stamp) {
      known = { stamp, board: readBoard(place).then(latestFirst) };
      known.board.catch(() => {
        known = undefined;
      });
    }
    return known.board;
  };
}

function latestFirst(board: Board): Board {
  const tasks = board.tasks.toReversed();
  tasks.sort((a, b) => Number(a.updatedAt < b.updatedAt) - Number(a.updatedAt > b.updatedAt));
  return { ...board, tasks };
}
