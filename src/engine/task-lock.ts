import { tryWithGitLock } from '../git/turns.ts';
import { readTask } from '../store/read.ts';
import { recordFile } from '../store/records.ts';
import type { Context } from './context.ts';
import { tidyMerged } from './steps/tidying.ts';

/** One process at a time works on a task's branches and worktrees. Null where another held on past the deadline. */
export function withTaskLock<Result>(
  context: Context,
  id: string,
  work: () => Promise<Result>,
): Promise<Result | null> {
  const { place, deadline } = context;
  return tryWithGitLock(place, recordFile(place, { id }, 'task.lock'), deadline, async (wasKilled) => {
    if (wasKilled) await tidyMerged(context, await readTask(place, id));
    return work();
  });
}
