import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolderOf, isInside, type Place, WORKTREE_NOTES } from '../store/locate.ts';
import { Blocked } from '../system/errors.ts';
import { readOwnJson, writeDurably } from '../system/files.ts';
import { withLock } from '../system/lock.ts';
import { git, resolveCommit, tryGit } from './git.ts';

/** Kept in the worktree's own git folder. Its presence also shows that the checkout was completed. */
export interface WorktreeNotes {
  /** Stands for the set-up that has run here. */
  setupKey?: string;
  /** While a set-up runs: the paths that differed from HEAD before it began. */
  beforeSetup?: string[];
  /** Untracked files and folders that the set-up made. */
  made?: string[];
  /** Tracked files that the set-up changed, with a hash of what it left. */
  changed?: Record<string, string>;
}

const TURN_PATIENCE_MS = 600_000;

/** Makes the worktree unless it is there. The branch is cut at `from` unless it exists; without one, HEAD is detached. */
export async function ensureWorktree(place: Place, folder: string, branch: string | null, from: string): Promise<void> {
  if (await isWorktree(place, folder)) return;
  await takeTurn(place, async () => {
    // A half-made worktree, or the record of a deleted one, would be in the way.
    await tryGit(place.root, ['worktree', 'remove', '--force', '--force', folder]);
    if (existsSync(folder) && readdirSync(folder).length > 0) {
      throw new Blocked(`${folder} is in the way: it is not a worktree of this repository.`, 'Move it elsewhere.');
    }
    const exists = branch && (await resolveCommit(place.root, `refs/heads/${branch}`));
    const fresh = branch ? ['-b', branch, folder, from] : ['--detach', folder, from];
    await git(place.root, ['worktree', 'add', ...(exists ? [folder, branch] : fresh)]);
    writeNotes(folder, {});
  });
}

/** Whether a complete worktree of this repository is there. Mends its links where folders were moved. */
export async function isWorktree(place: Place, folder: string): Promise<boolean> {
  if (!existsSync(join(folder, '.git'))) return false;
  if (!gitFolderOf(folder)) await tryGit(place.root, ['worktree', 'repair', folder]);
  const gitDir = gitFolderOf(folder);
  return gitDir !== null && isInside(place.commonDir, gitDir) && existsSync(notesFile(folder));
}

/** The caller has made sure that it holds no unsaved work. */
export function removeWorktree(place: Place, folder: string): Promise<unknown> {
  return takeTurn(place, () => tryGit(place.root, ['worktree', 'remove', '--force', folder]));
}

/** For a worktree where nobody else is at work: a git that was killed there leaves its lock behind. */
export function clearGitLocks(folder: string): void {
  for (const name of ['index.lock', 'HEAD.lock']) rmSync(gitFile(folder, name), { force: true });
}

export function gitFile(folder: string, name: string): string {
  const gitDir = gitFolderOf(folder);
  if (!gitDir) throw new Blocked(`The worktree ${folder} has gone.`, 'Run the same command again.');
  return join(gitDir, name);
}

export function readNotes(folder: string): WorktreeNotes {
  return readOwnJson(notesFile(folder)) ?? {};
}

export function writeNotes(folder: string, notes: WorktreeNotes): void {
  writeDurably(notesFile(folder), JSON.stringify(notes));
}

function notesFile(folder: string): string {
  return gitFile(folder, WORKTREE_NOTES);
}

/** Two `git worktree` commands at once race on git's own files. */
function takeTurn<Result>(place: Place, work: () => Promise<Result>): Promise<Result> {
  return withLock(join(place.commonDir, 'constellation', 'worktrees.lock'), TURN_PATIENCE_MS, work);
}
