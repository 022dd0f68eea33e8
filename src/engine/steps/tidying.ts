import type { Item, Task } from '../../core/schema.ts';
import { tryGit } from '../../git/git.ts';
import { isAncestor } from '../../git/history.ts';
import { leftOutPaths } from '../../git/outfitting.ts';
import { keepLeftBehind } from '../../git/reflog.ts';
import { readStatus, sortChanges } from '../../git/status.ts';
import { tryWithGitLock } from '../../git/turns.ts';
import { gitDirOf } from '../../git/worktree-state.ts';
import { isWorktree, removeWorktree } from '../../git/worktrees.ts';
import { type Context, rigFor, worktreeOf } from '../context.ts';
import { WORKER_GRACE_MS } from '../jobs/requests.ts';

/** Removes a finished task's worktrees, but none that holds unsaved work. Its branch stays. */
export async function tidyTask(context: Context, task: Task): Promise<void> {
  if (!task.worktree) return;
  for (const subtask of task.subtasks) await tidySubtask(context, task, subtask);
  await removeIfSaved(context, task);
  await removeChecksFolder(context, task);
}

/** For subtasks whose merge was recorded by a call that did not live to clear up after it. */
export async function tidyMerged(context: Context, task: Task): Promise<void> {
  for (const subtask of task.subtasks) if (subtask.state === 'done') await tidySubtask(context, task, subtask);
}

/** Removes a subtask's worktree and, only if the task's branch holds all of its commits, its branch. */
export async function tidySubtask(context: Context, task: Task, subtask: Item): Promise<void> {
  if (!subtask.branch || subtask.branch === task.branch || !(await removeIfSaved(context, subtask))) return;
  const { root } = context.place;
  if (await isAncestor(root, `refs/heads/${subtask.branch}`, `refs/heads/${task.branch}`))
    await tryGit(root, ['branch', '-D', subtask.branch]);
}

export async function removeChecksFolder(context: Context, task: Task): Promise<void> {
  const { folder, lock } = rigFor(context, task);
  await tryWithGitLock(context.place, lock, Date.now() + WORKER_GRACE_MS, () => removeWorktree(context.place, folder));
}

async function removeIfSaved({ place, settings, progress }: Context, item: Item): Promise<boolean> {
  const folder = worktreeOf(place, item);
  if (await isWorktree(place, folder)) {
    const { branch, changes } = await readStatus(folder, true);
    if (branch === null || sortChanges(folder, changes, leftOutPaths(settings)).work.length > 0) {
      progress(`${folder} holds unsaved work, and was kept.`);
      return false;
    }
    await keepLeftBehind(place.root, gitDirOf(folder));
  }
  await removeWorktree(place, folder);
  return true;
}
