import type { CatchUp } from '../../core/following.ts';
import type { Task } from '../../core/schema.ts';
import type { MergeConflict } from '../../core/transition.ts';
import { tryGit } from '../../git/git.ts';
import { isAncestor, mergeBaseOf, resolveCommit } from '../../git/history.ts';
import { merge } from '../../git/merging.ts';
import { adoptRewrite } from '../../git/rewritten.ts';
import { readStatus } from '../../git/status.ts';
import type { Worktree } from '../../git/worktree-state.ts';
import { Blocked } from '../../system/errors.ts';
import type { Context } from '../context.ts';
import { mergeFooting, tipOf } from '../steps/collecting.ts';
import type { Footing } from '../steps/stacking.ts';
import { openWorktree } from '../steps/workplace.ts';

/**
 * Merges in what people have pushed, and the footing where that is a new one or conflicts. A base that has merely moved
 * is left alone. What is due follows from the board, not from the branch, so a crash after a merge loses nothing.
 */
export async function catchUp(context: Context, task: Task, footing: Footing, remoteTip?: string): Promise<CatchUp> {
  const { root } = context.place;
  const pushed = remoteTip === task.pr?.commit ? undefined : remoteTip;
  const clash = pushed ? await mergePushed(context, task, pushed) : undefined;
  const head = (await resolveCommit(root, `refs/heads/${task.branch}`)) ?? task.head ?? footing.commit;
  const byPerson = Boolean(pushed) || head !== task.head;
  if (clash) return { byPerson, conflict: clash };

  const standing = byPerson
    ? { head, baseCommit: await baseCommitOf(root, task, head, footing), stackedOn: task.stackedOn }
    : undefined;
  if (footing.stackedOn === task.stackedOn && (await mergesCleanly(root, head, footing.commit))) {
    return { byPerson, pushed, standing };
  }
  await openOwnBranch(context, task);
  const merged = await mergeFooting(context, task, footing);
  return 'files' in merged ? { byPerson, pushed, standing, conflict: merged } : { byPerson, pushed, standing: merged };
}

async function mergePushed(context: Context, task: Task, pushed: string): Promise<MergeConflict | undefined> {
  const worktree = await openOwnBranch(context, task);
  const tip = await tipOf(context, task);
  // Merging would bring back whatever the person took out.
  if (tip === task.pr?.commit && !(await isAncestor(worktree.folder, tip, pushed))) {
    await adoptRewrite(worktree, tip, pushed);
    return undefined;
  }
  const name = 'the commits pushed to the pull request';
  const files = await merge(worktree, pushed, `Merge ${name}`);
  return files.length > 0 ? { commit: pushed, name, files } : undefined;
}

/** A person may have merged the base in, or rebased onto it, and its changes are not the task's. */
async function baseCommitOf(root: string, task: Task, head: string, footing: Footing): Promise<string> {
  const { baseCommit = footing.commit } = task;
  const shared = (await mergeBaseOf(root, head, footing.commit)) ?? baseCommit;
  const isNewest = (await isAncestor(root, shared, baseCommit)) && (await isAncestor(root, baseCommit, head));
  return isNewest ? baseCommit : shared;
}

async function mergesCleanly(root: string, head: string, base: string): Promise<boolean> {
  if (await isAncestor(root, base, head)) return true;
  return (await tryGit(root, ['merge-tree', '--write-tree', head, base])).exitCode === 0;
}

/** The person who is trying the change may have checked out something else there. */
async function openOwnBranch(context: Context, task: Task): Promise<Worktree> {
  const worktree = await openWorktree(context, task, task);
  if ((await readStatus(worktree.folder)).branch === task.branch) return worktree;
  throw new Blocked(
    `${worktree.folder} is not on ${task.branch}, so nothing can be merged there.`,
    `Run \`git switch ${task.branch}\` there, then sync again.`,
  );
}
