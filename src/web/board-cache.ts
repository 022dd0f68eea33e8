import { statSync } from 'node:fs';
import type { Task } from '../core/schema.ts';
import type { BoardLines } from '../store/lines.ts';
import type { Place } from '../store/locate.ts';
import { openBoard } from '../store/read.ts';

export type TaskSource = () => Promise<Task[]>;

/** Gives the tasks as they stand, the one that changed last first. It reads the board once for each change. */
export function cachedTasks(place: Place): TaskSource {
  let earlier: BoardLines | undefined;
  let known: { stamp: string; tasks: Promise<Task[]> } | undefined;
  const read = async (): Promise<Task[]> => {
    const board = await openBoard(place);
    const tasks = earlier ? board.tasksSince(earlier) : board.tasks;
    earlier = board;
    return latestFirst(tasks);
  };
  return () => {
    const file = statSync(place.boardFile, { bigint: true, throwIfNoEntry: false });
    const stamp = `${file?.ino} ${file?.mtimeNs} ${file?.size}`;
    if (known?.stamp !== stamp) {
      known = { stamp, tasks: read() };
      known.tasks.catch(() => {
        known = undefined;
      });
    }
    return known.tasks;
  };
}

function latestFirst(tasks: Task[]): Task[] {
  return tasks.toReversed().sort((a, b) => Number(a.updatedAt < b.updatedAt) - Number(a.updatedAt > b.updatedAt));
}
