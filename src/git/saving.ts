import { randomUUID } from 'node:crypto';
import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  type GitOptions,
  git,
  gitFailure,
  isAncestor,
  looseCommit,
  resolveCommit,
  tryGit,
  tryGitAsAuthor,
} from './git.ts';
import { beginMerge, isMerging } from './merging.ts';
import { type Change, readStatus, type Status, sortChanges } from './status.ts';
import { clearGitLocks, gitFile } from './worktrees.ts';

/** A worktree that an agent has finished with. */
export interface Desk {
  folder: string;
  branch: string;
  /** Where the branch stood when the agent began. */
  since: string;
  /** Paths and globs that are never committed. */
  leftOut: string[];
  /** Where to keep commits that would otherwise be lost. */
  asideRef: string;
}

export interface Saved {
  head: string;
  /** Files that still hold conflict markers. */
  unresolved: string[];
}

/** Commits what the agent left and brings it onto the branch, from wherever the agent left HEAD. */
export async function saveWork(desk: Desk, message: string, conflicted: string[]): Promise<Saved> {
  const { folder, branch, since } = desk;
  clearGitLocks(folder);
  const status = await readStatus(folder);
  const suspects = [...conflicted, ...status.changes.filter(({ kind }) => kind === 'unmerged').map(({ path }) => path)];
  const unresolved = [...new Set(suspects)].filter((path) => hasMarkers(join(folder, path)));
  if (unresolved.length > 0) return { head: since, unresolved };

  let { head } = status;
  if ((await stage(desk, status)) || isMerging(folder)) head = await commit(folder, message);
  if (status.branch !== branch) {
    await git(folder, ['update-ref', desk.asideRef, head]);
    if (['rebase-merge', 'rebase-apply'].some((name) => existsSync(gitFile(folder, name))))
      await tryGit(folder, ['rebase', '--quit']);
    await git(folder, [
      'checkout',
      '--force',
      '-B',
      branch,
      (await resolveCommit(folder, `refs/heads/${branch}`)) ?? since,
    ]);
    const conflicts = await beginMerge(folder, head, `Bring stray commits onto ${branch}`);
    if (conflicts.length > 0) return { head: since, unresolved: conflicts };
    head = await git(folder, ['rev-parse', 'HEAD']);
  }
  // The agent rewrote history, so the commits before its run are kept where they can be found.
  if (!(await isAncestor(folder, since, head))) await git(folder, ['update-ref', `${desk.asideRef}-before`, since]);
  return { head, unresolved: [] };
}

/** Puts the worktree back as it was, and keeps any change under `asideRef`. Returns whether there was one. */
export async function setAside(desk: Desk): Promise<boolean> {
  const { folder, branch, since, asideRef } = desk;
  clearGitLocks(folder);
  const status = await readStatus(folder);
  const staged = await stage(desk, status);
  if (!staged && status.head === since && status.branch === branch) return false;
  const others = await Promise.all([`refs/heads/${branch}`, asideRef].map((ref) => resolveCommit(folder, ref)));
  const parents = [status.head, ...others.filter((commit) => commit !== null)];
  const kept = await looseCommit(
    folder,
    await git(folder, ['write-tree']),
    parents,
    'Set aside: changes of a read-only run',
  );
  await git(folder, ['update-ref', asideRef, kept]);
  await git(folder, ['checkout', '--force', '-B', branch, since]);
  return true;
}

/** A commit of the worktree as it stands, made without touching its index or its branch. */
export async function snapshot(desk: Pick<Desk, 'folder' | 'leftOut'>): Promise<string> {
  const { folder } = desk;
  const status = await readStatus(folder);
  if (sortChanges(folder, status.changes, desk.leftOut).work.length === 0) return status.head;
  const options = { env: { GIT_INDEX_FILE: gitFile(folder, `index.${randomUUID()}`) } };
  try {
    await git(folder, ['read-tree', status.head], options);
    await stage(desk, status, options);
    const merging = isMerging(folder) ? ['MERGE_HEAD'] : [];
    return await looseCommit(folder, await git(folder, ['write-tree'], options), [status.head, ...merging], 'Snapshot');
  } finally {
    rmSync(options.env.GIT_INDEX_FILE, { force: true });
  }
}

/** Returns whether there was any work to stage. */
async function stage(
  { folder, leftOut }: Pick<Desk, 'folder' | 'leftOut'>,
  status: Status,
  options: GitOptions = {},
): Promise<boolean> {
  const { work, other } = sortChanges(folder, status.changes, leftOut);
  const update = async (flags: string[], changes: Change[]): Promise<void> => {
    const input = changes.map(({ path }) => `${path}\0`).join('');
    if (input) await git(folder, ['update-index', ...flags, '-z', '--stdin'], { ...options, input });
  };
  await update(
    ['--force-remove'],
    other.filter(({ kind }) => kind === 'staged-new'),
  );
  await update(['--add', '--remove', '--replace'], work);
  return work.length > 0;
}

async function commit(folder: string, message: string): Promise<string> {
  const args = ['commit', '--no-verify', '--cleanup=whitespace', '--file=-'];
  const result = await tryGitAsAuthor(folder, args, { input: message });
  if (result.exitCode !== 0 && !/^(nothing|no changes) (added )?to commit/m.test(result.stdout))
    throw gitFailure(folder, args, result);
  return git(folder, ['rev-parse', 'HEAD']);
}

function hasMarkers(file: string): boolean {
  return (
    Boolean(lstatSync(file, { throwIfNoEntry: false })?.isFile()) && /^(<{7}|>{7}) /m.test(readFileSync(file, 'utf8'))
  );
}
