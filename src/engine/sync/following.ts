import { cancelWithDependants } from '../../core/decisions.ts';
import { type CatchUp, type Feedback, follow, land, takesNews } from '../../core/following.ts';
import type { PullRequest, Task } from '../../core/schema.ts';
import { baseTip } from '../../git/base.ts';
import { fetchBranches, fetchedTip, fetchPullRequest } from '../../git/fetching.ts';
import { tryGit } from '../../git/git.ts';
import { findGitHubRemote } from '../../git/remote.ts';
import { retarget } from '../../github/pull-request.ts';
import { addressOf, readReview } from '../../github/review.ts';
import type { BoardLines } from '../../store/lines.ts';
import { readCurrentTasks } from '../../store/read.ts';
import { updateBoard } from '../../store/write.ts';
import { Blocked, errorMessage } from '../../system/errors.ts';
import { baseOf, type Context } from '../context.ts';
import { withdrawJob } from '../jobs/requests.ts';
import { holdsTask } from '../prerequisites.ts';
import { targetBranch } from '../steps/publishing.ts';
import { type Footing, footingOf } from '../steps/stacking.ts';
import { removeChecksFolder, tidyTask } from '../steps/tidying.ts';
import { catchUp } from './catching-up.ts';
import { gatherFeedback } from './relaying.ts';

/** What was found, and done about it. */
export interface News {
  outcome: 'merged' | 'closed' | 'rejected' | 'updated' | 'unchanged';
  summary: string;
}

const NOTHING_NEW: News = { outcome: 'unchanged', summary: 'Nothing new.' };

/** Acts on what has become of a task's pull request, or its branch. The caller holds the task's lock. */
export function followTask(context: Context, task: Task): Promise<News> {
  return task.pr?.url ? followPullRequest(context, task, task.pr, task.pr.url) : followBranch(context, task);
}

async function followPullRequest(context: Context, task: Task, pr: PullRequest, url: string): Promise<News> {
  const { place } = context;
  const remote = await findGitHubRemote(place.root);
  if (!remote) throw new Blocked(`There is no GitHub remote to follow ${url} with.`, 'Add it again: `git remote add`.');
  const address = addressOf(url, place.root);
  const review = await readReview(address);
  // Fetched second, so that whatever GitHub has just named is here.
  await fetchBranches(place, remote.name);
  if (review.merged) {
    await fetchPullRequest(place, remote.name, address.number, review.merged.head);
    return finish(context, task, review.base, review.merged);
  }
  const footing = await footingOf(context, task);
  const hasNewFooting = footing.stackedOn !== task.stackedOn;
  // Nobody decided against one that GitHub closed when its prerequisite's branch was merged and deleted.
  const isOrphaned = review.lostItsBase && (hasNewFooting || task.reopened);
  if (review.state === 'CLOSED' && !isOrphaned) return close(context, task);
  if (!takesNews(task)) return NOTHING_NEW;

  // At once, before anybody merges it into a branch that leads nowhere.
  if (hasNewFooting && review.state === 'OPEN')
    await retarget(address, address.number, review.base, await targetBranch(context, footing, remote));
  // Git's word, since the API can lag behind a push.
  const remoteTip = (await fetchedTip(place.root, remote.name, pr.branch)) ?? pr.commit;
  const feedback = await gatherFeedback(context, task, address, remoteTip, review.comments);
  return reopen(context, task, footing, await catchUp(context, task, footing, remoteTip), feedback);
}

async function followBranch(context: Context, task: Task): Promise<News> {
  const { place, progress } = context;
  if ((await tryGit(place.root, ['remote', 'get-url', 'origin'])).exitCode === 0)
    await fetchBranches(place, 'origin').catch((error: unknown) => progress(errorMessage(error)));
  const tasks = await readCurrentTasks(place, task.id);
  const base = await baseOf(context, task);
  if (await holdsTask(context, await baseTip(place.root, base), task, tasks)) return finish(context, task, base);
  if (!takesNews(task)) return NOTHING_NEW;
  const footing = await footingOf(context, task);
  return reopen(context, task, footing, await catchUp(context, task, footing));
}

async function finish(context: Context, task: Task, into: string, merged?: PullRequest['merged']): Promise<News> {
  withdrawJob(context.place, task.id);
  // Tidied first: once the task is done, no later sync would come back for it after a crash.
  await tidyTask(context, task);
  await record(context, task, (current) => [land(current, merged)]);
  return { outcome: 'merged', summary: `Merged into ${into}.` };
}

async function close(context: Context, task: Task): Promise<News> {
  withdrawJob(context.place, task.id);
  await removeChecksFolder(context, task);
  const now = new Date().toISOString();
  const [, ...stopped] = await record(context, task, (_, board) =>
    cancelWithDependants({ tasks: board.current(task.id) }, task.id, now),
  );
  const others = stopped.map(({ id }) => ` ${id} came after it, and has stopped.`).join('');
  return { outcome: 'closed', summary: `Closed without a merge. Its work is on ${task.branch}.${others}` };
}

async function reopen(
  context: Context,
  task: Task,
  footing: Footing,
  caught: CatchUp,
  feedback?: Feedback,
): Promise<News> {
  const [after] = await record(context, task, (current) =>
    [follow(current, caught, feedback)].filter((changed) => changed !== current),
  );
  if (!after) return NOTHING_NEW;
  const facts = [
    caught.standing && caught.byPerson && "Took in a person's commits.",
    (after.stackedOn !== task.stackedOn || !caught.byPerson) && caught.standing && `Now built on ${footing.name}.`,
    after.setback?.reason,
  ];
  return { outcome: after.setback ? 'rejected' : 'updated', summary: facts.filter(Boolean).join(' ') };
}

function record(context: Context, task: Task, change: (current: Task, board: BoardLines) => Task[]): Promise<Task[]> {
  return updateBoard(context.place, (board) => {
    const current = board.find(task.id);
    if (current.epoch === task.epoch) return change(current, board);
    throw new Blocked(
      `A person decided on ${task.id} meanwhile, and that stands.`,
      'Sync again if it is still needed.',
    );
  });
}
