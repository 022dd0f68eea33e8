import { takeOver } from '../git/turns.ts';
import { readTask } from '../store/read.ts';
import { recordFile } from '../store/records.ts';
import { acquire } from '../system/lock.ts';
import type { Context } from './context.ts';
import { tidyMerged } from './steps/tidying.ts';

/** One process at a time works on a task's branches and worktrees. Null where another held on past the deadline. */
export async function withTaskLock<Result>(
  context: Context,
  id: string,
  work: () => Promise<Result>,
): Promise<Result | null> {
  const lock = recordFile(context.place, { id }, 'task.lock');
  const release = await acquire([lock], context.deadline);
  if (!release) return null;
  try {
    return await takeOver(context.place, lock, async (wasKilled) => {
      if (wasKilled) await tidyMerged(context, await readTask(context.place, id));
      return work();
    });
  } finally {
    release();
  }
}
