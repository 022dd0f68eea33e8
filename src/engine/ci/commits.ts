import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Item, Task } from '../../core/schema.ts';
import { git } from '../../git/git.ts';
import { asideRef, looseCommit, resolveCommit } from '../../git/history.ts';
import { leftOutPaths } from '../../git/outfitting.ts';
import { snapshot } from '../../git/saving.ts';
import { gitFile, updateNotes } from '../../git/worktree-state.ts';
import { isWorktree } from '../../git/worktrees.ts';
import { writeDurably } from '../../system/files.ts';
import { type Context, worktreeOf } from '../context.ts';
import { openWorktree } from '../steps/workplace.ts';

/** What of a task lies in git and may not have been pushed. */
export interface Commits {
  bundle: Buffer;
  tips: Buffer;
}

const CARRIER = 'refs/constellation/carrier';

const tipsSchema = z.object({
  refs: z.record(z.string(), z.string()),
  /** By task or subtask: its worktree as an agent that was cut off had left it. */
  uncommitted: z.record(z.string(), z.string()),
});

export async function packCommits(context: Context, task: Task): Promise<Commits> {
  const { root } = context.place;
  const format = '--format=%(refname) %(objectname)';
  const listed = await git(root, ['for-each-ref', format, 'refs/heads/constellation/', asideRef('')]);
  const refs: Record<string, string> = Object.fromEntries(listed.match(/.+/g)?.map((line) => line.split(' ')) ?? []);
  const uncommitted = await snapshotWorktrees(context, task, refs);
  const wanted = [...Object.values(refs), ...Object.values(uncommitted), ...(await commitsNamedBy(root, task))];
  // One commit above them all, since a bundle takes only refs, and refuses to be empty.
  await git(root, ['update-ref', CARRIER, await looseCommit(root, `${task.baseCommit}^{tree}`, wanted, 'Carrier')]);
  const bundle = await withBundleFile(context, async (file) => {
    await git(root, ['bundle', 'create', file, CARRIER, `^${task.baseCommit}`]);
    return readFileSync(file);
  });
  return { bundle, tips: Buffer.from(JSON.stringify({ refs, uncommitted })) };
}

export async function unpackCommits(context: Context, task: Task, { bundle, tips }: Commits): Promise<void> {
  const { root } = context.place;
  const { refs, uncommitted } = tipsSchema.parse(JSON.parse(tips.toString()));
  await withBundleFile(context, (file) => {
    writeDurably(file, bundle);
    return git(root, ['fetch', '--no-tags', file, `+${CARRIER}:${CARRIER}`]);
  });
  for (const [ref, commit] of Object.entries(refs)) await git(root, ['update-ref', ref, commit]);
  if (refs[`refs/heads/${task.branch}`]) await restoreWorktree(context, task, task, uncommitted[task.id]);
  for (const subtask of task.subtasks.filter(({ id }) => uncommitted[id]))
    await restoreWorktree(context, task, subtask, uncommitted[subtask.id]);
}

async function snapshotWorktrees(
  { place, settings }: Context,
  task: Task,
  refs: Record<string, string>,
): Promise<Record<string, string>> {
  const snapshots: Record<string, string> = {};
  const owners: Item[] = [task, ...task.subtasks.filter(({ branch }) => branch && branch !== task.branch)];
  for (const item of owners) {
    const folder = worktreeOf(place, item);
    if (!(await isWorktree(place, folder))) continue;
    const commit = await snapshot({ folder, leftOut: leftOutPaths(settings) });
    if (commit !== refs[`refs/heads/${item.branch}`]) snapshots[item.id] = commit;
  }
  return snapshots;
}

/** After a rewrite of history no branch holds the commit that was approved, yet the checks compare with it. */
async function commitsNamedBy(root: string, task: Task): Promise<string[]> {
  const named = new Set([task.baseCommit, ...(JSON.stringify(task).match(/(?<=")[0-9a-f]{40,64}(?=")/g) ?? [])]);
  const found = await git(root, ['cat-file', '--batch-check'], { input: [...named].join('\n') });
  return found.match(/^\w+(?= commit )/gm) ?? [];
}

async function restoreWorktree(context: Context, task: Task, item: Item, uncommitted?: string): Promise<void> {
  const { folder } = await openWorktree(context, task, item);
  // It still lacks its set-up, which an open run then gets first.
  updateNotes(folder, { restoring: true });
  if (!uncommitted) return;
  await git(folder, ['read-tree', '-u', '--reset', uncommitted]);
  const merging = await resolveCommit(folder, `${uncommitted}^2`);
  if (merging) writeFileSync(gitFile(folder, 'MERGE_HEAD'), `${merging}\n`);
}

async function withBundleFile<Result>({ place }: Context, use: (file: string) => Promise<Result>): Promise<Result> {
  const file = join(place.stateDir, 'commits.bundle');
  try {
    return await use(file);
  } finally {
    rmSync(file, { force: true });
  }
}
