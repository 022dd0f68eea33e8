import { git, tryGit } from './git.ts';
import { looseCommit, resolveCommit } from './history.ts';
import { clearGitLocks } from './locks.ts';
import { stage } from './staging.ts';
import { readStatus } from './status.ts';
import { isRebasing, type Worktree } from './worktree-state.ts';

/** A worktree that an agent has finished with. */
export interface Desk extends Worktree {
  /** Where the branch stood when the agent began. */
  since: string;
  /** Where to keep commits that would otherwise be lost. */
  asideRef: string;
}

/** Puts the worktree back as it was, and keeps any change under `asideRef`. Returns whether there was one. */
export async function setAside(desk: Desk): Promise<boolean> {
  const { folder, branch, since } = desk;
  await clearGitLocks(folder, [`refs/heads/${branch}`, desk.asideRef]);
  const status = await readStatus(folder);
  const staged = await stage(desk, status);
  if (!staged && status.head === since && status.branch === branch) return false;
  await keepIndex(desk, desk.asideRef, 'changes of a read-only run');
  if (isRebasing(folder)) await tryGit(folder, ['rebase', '--quit']);
  await git(folder, ['checkout', '--force', '-B', branch, since]);
  return true;
}

/** Commits the index under `ref`, on top of HEAD, the branch and whatever `ref` held. */
export async function keepIndex({ folder, branch }: Worktree, ref: string, what: string): Promise<void> {
  const tips = await Promise.all(['HEAD', `refs/heads/${branch}`, ref].map((name) => resolveCommit(folder, name)));
  const parents = tips.filter((commit) => commit !== null);
  const kept = await looseCommit(folder, await git(folder, ['write-tree']), parents, `Set aside: ${what}`);
  await git(folder, ['update-ref', ref, kept]);
}
