import { randomUUID } from 'node:crypto';
import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Desk } from './aside.ts';
import { git, gitFailure } from './git.ts';
import { isAncestor, looseCommit, resolveCommit, tryGitAsAuthor } from './history.ts';
import { clearGitLocks } from './locks.ts';
import { beginMerge } from './merging.ts';
import { stage } from './staging.ts';
import { NO_COMMIT, readStatus, type Status, sortChanges } from './status.ts';
import { gitFile, isMerging, isRebasing } from './worktree-state.ts';

export interface Saved {
  head: string;
  /** Files that still hold conflict markers. */
  unresolved: string[];
}

/** Commits what the agent left and brings it onto the branch, from wherever the agent left HEAD. */
export async function saveWork(desk: Desk, message: string, conflicted: string[]): Promise<Saved> {
  const { folder, branch, since, asideRef } = desk;
  await clearGitLocks(folder, [`refs/heads/${branch}`, asideRef, `${asideRef}-before`]);
  const status = await readStatus(folder);
  const suspects = [...conflicted, ...status.changes.filter(({ kind }) => kind === 'unmerged').map(({ path }) => path)];
  const unresolved = [...new Set(suspects)].filter((path) => hasMarkers(join(folder, path)));
  if (unresolved.length > 0) return { head: since, unresolved };
  if (isRebasing(folder)) {
    await continueRebase(desk, status);
    return saveWork(desk, message, conflicted);
  }

  const hasStrayed = status.branch !== branch || status.head === NO_COMMIT;
  let head = status.head === NO_COMMIT ? since : status.head;
  // The branch that the agent switched to may be the user's, and must not get our commit.
  if (hasStrayed) await git(folder, ['update-ref', '--no-deref', 'HEAD', head]);
  const staged = await stage(desk, hasStrayed ? await readStatus(folder) : status);
  if (staged || isMerging(folder)) head = await commit(folder, message);
  if (hasStrayed) return bringOntoBranch(desk, head);
  // The agent rewrote history, so the commits before its run are kept where they can be found.
  if (!(await isAncestor(folder, since, head))) await git(folder, ['update-ref', `${asideRef}-before`, since]);
  return { head, unresolved: [] };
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

/** HEAD is detached at `stray` until the branch can move forward to it, so a crash on the way loses neither. */
async function bringOntoBranch(desk: Desk, stray: string): Promise<Saved> {
  const { folder, branch, since } = desk;
  await git(folder, ['update-ref', desk.asideRef, stray]);
  const tip = (await resolveCommit(folder, `refs/heads/${branch}`)) ?? since;
  const unresolved = await beginMerge(desk, tip, `Bring stray commits onto ${branch}`);
  if (unresolved.length > 0) return { head: tip, unresolved };
  await git(folder, ['checkout', '-B', branch]);
  return { head: await git(folder, ['rev-parse', 'HEAD']), unresolved };
}

/** Takes a half-done rebase to its next stop. One that gets nowhere is left, and its commits count as strays. */
async function continueRebase(desk: Desk, status: Status): Promise<void> {
  const { folder } = desk;
  await stage(desk, status);
  await tryGitAsAuthor(folder, ['rebase', '--continue'], { env: { GIT_EDITOR: 'true' } });
  const { head, changes } = await readStatus(folder);
  const hasAdvanced = head !== status.head || changes.some(({ kind }) => kind === 'unmerged');
  if (isRebasing(folder) && !hasAdvanced) await git(folder, ['rebase', '--quit']);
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
