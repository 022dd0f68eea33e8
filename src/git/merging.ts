import { existsSync } from 'node:fs';
import { readIfPresent } from '../system/files.ts';
import { git, gitEntries, gitFailure, tryGitAsAuthor } from './git.ts';
import { contentHash } from './status.ts';
import { clearGitLocks, gitFile, readNotes, writeNotes } from './worktrees.ts';

const SIGNATURE = 'Merged by Constellation.';

/** Merges a commit into the worktree's branch. On a conflict it changes nothing, and returns the files. */
export async function merge(folder: string, commit: string, subject: string): Promise<string[]> {
  clearGitLocks(folder);
  // One that we were killed in the middle of; a person's merge is left for git to refuse.
  if (isMerging(folder) && readIfPresent(gitFile(folder, 'MERGE_MSG'))?.includes(SIGNATURE)) await abort(folder);
  const conflicts = await beginMerge(folder, commit, subject);
  if (conflicts.length > 0) await abort(folder);
  return conflicts;
}

/** As `merge`, but a conflict stays in the worktree, with its markers, for an agent to resolve. */
export async function beginMerge(folder: string, commit: string, subject: string): Promise<string[]> {
  await undoSetupChanges(folder);
  const args = [
    'merge',
    '--ff',
    '--commit',
    '--no-squash',
    '--no-edit',
    '--no-verify-signatures',
    '-m',
    `${subject}\n\n${SIGNATURE}`,
    commit,
  ];
  const wasMerging = isMerging(folder);
  const result = await tryGitAsAuthor(folder, args);
  if (result.exitCode === 0) return [];
  const conflicts = wasMerging ? [] : await gitEntries(folder, ['diff', '--name-only', '--diff-filter=U', '-z']);
  if (conflicts.length === 0) throw gitFailure(folder, args, result);
  return conflicts;
}

/** Makes a commit part of the branch's history again without changing any file, so that a push need not be forced. */
export async function keepInHistory(folder: string, commit: string): Promise<void> {
  const args = [
    'merge',
    '--strategy=ours',
    '--no-ff',
    '--no-edit',
    '-m',
    'Keep the commits that were already pushed',
    commit,
  ];
  const result = await tryGitAsAuthor(folder, args);
  if (result.exitCode !== 0) throw gitFailure(folder, args, result);
}

export function isMerging(folder: string): boolean {
  return existsSync(gitFile(folder, 'MERGE_HEAD'));
}

function abort(folder: string): Promise<string> {
  return git(folder, ['merge', '--abort']);
}

/** A lock file that the set-up rewrote would make git refuse the merge. */
async function undoSetupChanges(folder: string): Promise<void> {
  const { changed = {}, ...notes } = readNotes(folder);
  const untouched = Object.keys(changed).filter((path) => changed[path] === contentHash(folder, path));
  if (untouched.length === 0) return;
  await git(folder, ['checkout-index', '--force', '-z', '--stdin'], { input: untouched.join('\0') });
  writeNotes(folder, notes);
}
