import { statSync } from 'node:fs';
import type { Board, Task } from '../core/schema.ts';
import { BoardLines } from '../store/lines.ts';
import type { Place } from '../store/locate.ts';
import { openBoard } from '../store/read.ts';

export type BoardSource = () => Promise<Board>;

/** Gives the board as it stands, the task that changed last first. It reads the file once for each change. */
export function cachedBoard(place: Place): BoardSource {
  const parse = changedLinesParser();
  let known: { stamp: string; board: Promise<Board> } | undefined;
  return () => {
    const file = statSync(place.boardFile, { bigint: true, throwIfNoEntry: false });
    const stamp = `${file?.ino} ${file?.mtimeNs} ${file?.size}`;
    if (known?.stamp !== stamp) {
      known = {
        stamp,
        board: openBoard(place).then((board) => ({ ...board.header, tasks: latestFirst(parse(board)) })),
      };
      known.board.catch(() => {
        known = undefined;
      });
    }
    return known.board;
  };
}

/** A change touches few tasks, so one whose line is as it was is not parsed again. */
function changedLinesParser(): (board: BoardLines) => Task[] {
  let parsed = new Map<string, { line: Buffer; task: Task }>();
  return (opened) => {
    const bytes = Buffer.concat(opened.revised([]));
    const board = new BoardLines(bytes);
    const entries = board.lines.map((where) => {
      const line = bytes.subarray(where.start, where.end);
      const before = parsed.get(where.id);
      return { line, task: before?.line.equals(line) ? before.task : board.parse(where) };
    });
    parsed = new Map(entries.map((entry) => [entry.task.id, entry]));
    return entries.map(({ task }) => task);
  };
}

function latestFirst(tasks: Task[]): Task[] {
  return tasks.reverse().sort((a, b) => Number(a.updatedAt < b.updatedAt) - Number(a.updatedAt > b.updatedAt));
}
