import { recordFile } from '../store/records.ts';
import { acquire } from '../system/lock.ts';
import type { Context } from './context.ts';

/** One process at a time works on a task's branches and worktrees. Null where another held on past the deadline. */
export async function withTaskLock<Result>(
  context: Context,
  id: string,
  work: () => Promise<Result>,
): Promise<Result | null> {
  const release = await acquire([recordFile(context.place, { id }, 'task.lock')], context.deadline);
  if (!release) return null;
  try {
    return await work();
  } finally {
    release();
  }
}
