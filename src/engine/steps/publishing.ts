import { type Leak, scanBranch } from '../../checks/secret-scan.ts';
import { some } from '../../core/phrases.ts';
import type { PullRequest, Task } from '../../core/schema.ts';
import { isDelivered } from '../../core/task.ts';
import type { Event } from '../../core/transition.ts';
import { detectBase } from '../../git/base.ts';
import { fetchBranches } from '../../git/fetching.ts';
import { resolveCommit } from '../../git/history.ts';
import { findGitHubRemote, type GitHubRemote, push, remoteBranchName } from '../../git/remote.ts';
import { defused } from '../../render/escape.ts';
import { knownSecrets } from '../../secrets/copied.ts';
import { readTask } from '../../store/read.ts';
import { bodyFile } from '../../store/records.ts';
import { updateTask } from '../../store/write.ts';
import { Blocked } from '../../system/errors.ts';
import { writeDurably } from '../../system/files.ts';
import { type Context, worktreeOf } from '../context.ts';
import { withTaskLock } from '../task-lock.ts';
import { mergeBase, tipOf } from './collecting.ts';
import { type Footing, footingOf } from './stacking.ts';
import { propose } from './submission.ts';
import { openWorktree } from './workplace.ts';

/** Publishes the very commit that passed the checks, unless it holds a secret. */
export async function publish(context: Context, task: Task): Promise<Event> {
  const item = task.id;
  await openWorktree(context, task, task);
  const head = await tipOf(context, task);
  if (head !== task.checked) return { kind: 'outdated', item, head };
  if (await hasNewFooting(context, task)) return mergeBase(context, task, 'restacked');
  const leaks = await findLeaks(context, task, head);
  if (leaks.length === 0) return { kind: 'published', item, pr: await submit(context, task, head) };
  const reason = `${describeLeaks(task, leaks)} Remove it from the history in ${worktreeOf(context.place, task)} before you resume; resuming accepts whatever is still there.`;
  return { kind: 'stopped', item, stop: { reason, secrets: leaks.map(({ key }) => key) } };
}

/** Opens a draft for an unfinished task, from what has been committed so far. */
export async function openDraft(context: Context, id: string): Promise<PullRequest> {
  const pr = await withTaskLock(context, id, async () => {
    const task = await readTask(context.place, id);
    if (task.pr && isDelivered(task)) return task.pr;
    const head = task.head && (await tipOf(context, task));
    if (!head || head === task.baseCommit) {
      throw new Blocked(
        `${id} has no commits to open a draft from.`,
        `Run \`constellation pipeline ${id} --exec\` until some work is in.`,
      );
    }
    const leaks = await findLeaks(context, task, head);
    if (leaks.length > 0) throw new Blocked(describeLeaks(task, leaks), "Remove it from the branch's history first.");
    const opened = await submit(context, task, head, true);
    await updateTask(context.place, id, (current) => ({ ...current, pr: opened }));
    return opened;
  });
  if (!pr)
    throw new Blocked(
      `The board is still at work on ${id}.`,
      'Run the same command again when its checks are through.',
    );
  return pr;
}

/** A stacked task's prerequisite may have been merged, and its branch deleted, while the agents were at work. */
async function hasNewFooting(context: Context, task: Task): Promise<boolean> {
  if (!task.stackedOn) return false;
  const remote = await findGitHubRemote(context.place.root);
  if (remote) await fetchBranches(context.place, remote.name);
  return (await footingOf(context, task)).stackedOn !== task.stackedOn;
}

async function findLeaks(context: Context, task: Task, head: string): Promise<Leak[]> {
  const leaks = await scanBranch(
    context.place.root,
    task.baseCommit ?? head,
    head,
    context.settings.copy,
    await knownSecrets(context),
  );
  return leaks.filter(({ key }) => !task.acceptedSecrets?.includes(key));
}

function describeLeaks(task: Task, leaks: Leak[]): string {
  return `${task.branch} may hold a secret, and was not pushed: ${some(
    leaks.map(({ description }) => description),
    10,
    '; ',
  )}.`;
}

async function submit(context: Context, task: Task, commit: string, asDraft = false): Promise<PullRequest> {
  const { root } = context.place;
  const { title, body, draft } = await propose(context, task);
  writeDurably(bodyFile(context.place, task), body);
  const ownName = task.branch ?? '';
  const remote = await findGitHubRemote(root);
  if (!remote) return { url: null, draft: draft || asDraft, branch: ownName, commit };

  const branch = task.pr?.url
    ? task.pr.branch
    : await remoteBranchName(root, remote.name, ownName, task.baseCommit ?? commit, commit);
  context.progress(`Pushing ${branch} to ${remote.name}`);
  await push((await openWorktree(context, task, task)).folder, remote.name, commit, branch);
  const { openPullRequest } = await import('../../github/pull-request.ts');
  const target = {
    repository: remote.repository,
    cwd: root,
    base: await targetBranch(context, await footingOf(context, task), remote),
    head: branch,
  };
  const opened = await openPullRequest({ ...target, title: defused(title), body, draft: draft || asDraft });
  return { url: opened.url, draft: opened.draft, branch, commit };
}

/** A pull request can only target a branch, so a task cut from a bare commit targets the usual base. */
export async function targetBranch(context: Context, footing: Footing, remote: GitHubRemote): Promise<string> {
  const { root } = context.place;
  const { name: base, stackedOn } = footing;
  if (stackedOn) return base;
  const isBranch =
    (await resolveCommit(root, `refs/heads/${base}`)) ??
    (await resolveCommit(root, `refs/remotes/${remote.name}/${base}`));
  if (isBranch) return base;
  return base.startsWith(`${remote.name}/`)
    ? base.slice(remote.name.length + 1)
    : (context.settings.base ?? detectBase(root));
}
