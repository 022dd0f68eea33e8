import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { errorMessage } from '../system/errors.ts';
import { keepIndex } from './aside.ts';
import { listFiles } from './diffs.ts';
import { git, gitEntries, gitFailure } from './git.ts';
import { asideRef, tryGitAsAuthor } from './history.ts';
import { clearGitLocks } from './locks.ts';
import { stage } from './staging.ts';
import { contentHash, readStatus } from './status.ts';
import { isMerging, readNotes, updateNotes, type Worktree } from './worktree-state.ts';

// Spelled out, so that the user's merge settings change nothing.
const MERGE = [
  'merge',
  '--commit',
  '--no-squash',
  '--no-edit',
  '--no-verify-signatures',
  '--no-autostash',
  '--no-rerere-autoupdate',
];
/** Git's words where it will not begin, because of somebody's changes, merge or lock. */
const UNTOUCHED = /would (be|lose) |not concluded|unmerged files|File exists|unrelated histories/;

/** Merges a commit into the worktree's branch. On a conflict it changes nothing, and returns the files. */
export function merge(worktree: Worktree, commit: string, subject: string): Promise<string[]> {
  return noted(worktree, async () => {
    const conflicts = await tryMerge(worktree.folder, commit, subject);
    if (conflicts.length > 0) await git(worktree.folder, ['merge', '--abort']);
    return conflicts;
  });
}

/** As `merge`, but a conflict stays in the worktree, with its markers, for an agent to resolve. */
export function beginMerge(worktree: Worktree, commit: string, subject: string): Promise<string[]> {
  return noted(worktree, () => tryMerge(worktree.folder, commit, subject));
}

/** Makes a commit part of the branch's history again without changing any file, so that a push need not be forced. */
export function keepInHistory(worktree: Worktree, commit: string): Promise<void> {
  const args = [...MERGE, '--strategy=ours', '--no-ff', '-m', 'Keep the commits that were already pushed', commit];
  return noted(worktree, async () => {
    const result = await tryGitAsAuthor(worktree.folder, args);
    if (result.exitCode !== 0) throw gitFailure(worktree.folder, args, result);
  });
}

/** A merge that was killed leaves files that would stop the next. They are set aside: a person may have added to them. */
export async function undoKilledMerge(worktree: Worktree): Promise<void> {
  const { folder, branch } = worktree;
  if (!readNotes(folder).merging) return;
  const ref = asideRef(`${basename(branch)}.merge`);
  await clearGitLocks(folder, [`refs/heads/${branch}`, ref]);
  if (await stage(worktree, await readStatus(folder))) await keepIndex(worktree, ref, 'a merge that was killed');
  await git(folder, ['reset', '--hard', '--quiet']);
  updateNotes(folder, { merging: undefined });
}

async function noted<Result>({ folder, branch }: Worktree, work: () => Promise<Result>): Promise<Result> {
  await clearGitLocks(folder, [`refs/heads/${branch}`]);
  updateNotes(folder, { merging: true });
  const result = await work().catch((error: unknown) => {
    // Any other failure, as of the disk or a filter, may have come half way, and is undone like a kill.
    if (UNTOUCHED.test(errorMessage(error))) updateNotes(folder, { merging: undefined });
    throw error;
  });
  updateNotes(folder, { merging: undefined });
  return result;
}

async function tryMerge(folder: string, commit: string, subject: string): Promise<string[]> {
  await clearSetupOutput(folder, commit);
  const args = [...MERGE, '--ff', '-m', subject, commit];
  // A person's own merge is left for git to refuse.
  const wasMerging = isMerging(folder);
  const result = await tryGitAsAuthor(folder, args);
  if (result.exitCode === 0) return [];
  const conflicts = wasMerging ? [] : await gitEntries(folder, ['diff', '--name-only', '--diff-filter=U', '-z']);
  if (conflicts.length === 0) throw gitFailure(folder, args, result);
  return conflicts;
}

/** A lock file that the set-up rewrote, or made where the commit has one, would make git refuse the merge. */
async function clearSetupOutput(folder: string, commit: string): Promise<void> {
  const { changed = {}, made = [] } = readNotes(folder);
  const rewritten = Object.keys(changed).filter((path) => changed[path] === contentHash(folder, path));
  const incoming = new Set(made.length > 0 ? await listFiles(folder, commit) : []);
  const tracked = new Set(made.some((path) => incoming.has(path)) ? await listFiles(folder, 'HEAD') : []);
  const inTheWay = made.filter((path) => incoming.has(path) && !tracked.has(path));
  if (rewritten.length + inTheWay.length === 0) return;
  if (rewritten.length > 0)
    await git(folder, ['checkout-index', '--force', '--index', '-z', '--stdin'], { input: rewritten.join('\0') });
  for (const path of inTheWay) rmSync(join(folder, path), { force: true });
  updateNotes(folder, { setupKey: undefined, changed: undefined, made: made.filter((path) => !incoming.has(path)) });
}
