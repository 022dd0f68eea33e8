import { uncollectedItem } from '../core/next-step.ts';
import { isExchangeDue } from '../core/tracking.ts';
import { readTask } from '../store/read.ts';
import { errorMessage } from '../system/errors.ts';
import { take } from './advance.ts';
import type { Context } from './context.ts';
import { withdrawJob } from './jobs/requests.ts';
import { removeChecksFolder, tidyTask } from './steps/tidying.ts';
import { withTaskLock } from './task-lock.ts';

/** After a person has closed a task's runs: ends its checks, and commits whatever its agents had written so far. */
export async function windDown(context: Context, id: string): Promise<void> {
  withdrawJob(context.place, id);
  await withTaskLock(context, id, async () => {
    let task = await readTask(context.place, id);
    for (let item = uncollectedItem(task); item; item = uncollectedItem(task))
      task = await take(context, task, { kind: 'collect', item });
    if (task.state === 'cancelled' && task.worktree) await removeChecksFolder(context, task);
    if (task.state !== 'cancelled' || !isExchangeDue(task)) return;
    // The cancellation stands even where Beads cannot be told of it.
    await take(context, task, { kind: 'track', item: task }).catch((error) => context.progress(errorMessage(error)));
  });
}

/** Before the move, not after: once the task is done, the same command would be refused, and never finish tidying. */
export async function tidyBeforeDone(context: Context, id: string): Promise<void> {
  await withTaskLock(context, id, async () => {
    const task = await readTask(context.place, id);
    if (task.state === 'human-test') await tidyTask(context, task);
  });
}
