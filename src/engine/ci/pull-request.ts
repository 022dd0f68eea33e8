import type { Task } from '../../core/schema.ts';
import { fetchedTip } from '../../git/fetching.ts';
import { git } from '../../git/git.ts';
import { isAncestor, looseCommit } from '../../git/history.ts';
import { merge } from '../../git/merging.ts';
import type { GitHubRemote } from '../../git/remote.ts';
import { Blocked } from '../../system/errors.ts';
import type { Context } from '../context.ts';
import { tipOf } from '../steps/collecting.ts';
import { openDraft } from '../steps/publishing.ts';
import { openWorktree } from '../steps/workplace.ts';
import { sync } from '../sync/syncing.ts';
import { summarizeProblem } from './summary.ts';

/** Takes in what has happened on the task's pull request since the last job. */
export async function catchUpWithPullRequest(context: Context, task: Task, remote: GitHubRemote): Promise<void> {
  if (!task.pr?.url || task.state === 'done') return;
  if (task.state === 'human-test') {
    const [news] = await sync(context, task.id);
    if (news?.outcome === 'failed') throw new Blocked(news.error, news.hint);
    if (news) context.progress(news.summary);
    return;
  }
  // Nobody can pull into a job's worktree, and without these commits the next push would be refused.
  const pushed = await fetchedTip(context.place.root, remote.name, task.pr.branch);
  const isAtRest = task.runs.every(({ status }) => status === 'settled');
  if (!pushed || !isAtRest || (await isAncestor(context.place.root, pushed, await tipOf(context, task)))) return;
  const conflicts = await merge(await openWorktree(context, task, task), pushed, 'Merge the commits that were pushed');
  if (conflicts.length === 0) return;
  throw new Blocked(
    `Commits pushed to ${task.pr.branch} conflict with the task's own in ${conflicts.join(', ')}.`,
    'Merge them by hand, between `constellation ci restore` and `ci save`.',
  );
}

/** False where none could be opened; the summary then says why. */
export async function draftStoppedTask(context: Context, task: Task): Promise<boolean> {
  const { root } = context.place;
  try {
    const tip = await tipOf(context, task);
    if (tip === task.baseCommit) {
      // GitHub opens no pull request without a commit, and questions about the plan come before any code.
      const empty = await looseCommit(root, `${tip}^{tree}`, [tip], 'Open a draft before any code is written');
      await git(root, ['update-ref', `refs/heads/${task.branch}`, empty, tip]);
    }
    await openDraft(context, task.id);
    return true;
  } catch (error) {
    if (!(error instanceof Blocked)) throw error;
    summarizeProblem('No draft was opened', error.message, error.hint);
    return false;
  }
}
