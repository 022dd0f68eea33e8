import { basename } from 'node:path';
import { git } from './git.ts';
import { asideRef, isAncestor, looseCommit, mergeBaseOf } from './history.ts';
import type { Worktree } from './worktree-state.ts';

// History that others have rewritten, by a squash, a rebase or a forced push.

/**
 * The commit to merge so that a branch which was built on `former` comes to stand on `tip`. Where `tip` has that work
 * under other commit ids, git would merge it a second time, and conflict wherever either side has touched it since.
 * A commit with the files of `tip` and both as parents makes it merge only the difference between the two.
 */
export async function bridge({ folder, branch }: Worktree, former: string, tip: string): Promise<string> {
  const ref = asideRef(`${basename(branch)}.bridge-${former.slice(0, 12)}`);
  const shared = await mergeBaseOf(folder, `refs/heads/${branch}`, tip);
  if (!shared || shared === former || !(await isAncestor(folder, shared, former))) return tip;
  if (await isAncestor(folder, ref, `refs/heads/${branch}`)) return tip;
  const commit = await looseCommit(
    folder,
    `${tip}^{tree}`,
    [tip, former],
    'Replace the commits that this was built on',
  );
  // A conflict may wait long for its agent, and git prunes what no ref holds.
  await git(folder, ['update-ref', ref, commit]);
  return commit;
}

/** Moves the branch to a person's rewrite of it. Its commits so far are set aside, and uncommitted work stays. */
export async function adoptRewrite({ folder, branch }: Worktree, former: string, rewrite: string): Promise<void> {
  await git(folder, ['update-ref', asideRef(`${basename(branch)}.${former.slice(0, 12)}`), former]);
  await git(folder, ['reset', '--keep', '--quiet', rewrite]);
}
