import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { gitFolderOf, isInside, type Place, WORKTREE_NOTES } from '../store/locate.ts';
import { Blocked } from '../system/errors.ts';
import { readIfPresent, withoutLinks, writeDurably } from '../system/files.ts';
import { git, tryGit } from './git.ts';
import { resolveCommit } from './history.ts';
import { clearRefLocks } from './locks.ts';
import { keepLeftBehind } from './reflog.ts';
import { inTurn } from './turns.ts';
import { gitDirOf, notesFile, writeNotes } from './worktree-state.ts';

/** What git keeps of a worktree, under `.git/worktrees`. */
interface GitRecord {
  gitDir: string;
  /** Null where git had only begun the record. */
  folder: string | null;
  isComplete: boolean;
}

/** Makes the worktree unless it is there. The branch is cut at `from` unless it exists; without one, HEAD is detached. */
export async function ensureWorktree(place: Place, folder: string, branch: string | null, from: string): Promise<void> {
  if (await isWorktree(place, folder)) return;
  await changeWorktrees(place, async () => {
    if (existsSync(folder) && readdirSync(folder).length > 0) {
      throw new Blocked(`${folder} is in the way: it is not a worktree of this board.`, 'Move it elsewhere.');
    }
    if (await reclaim(place, folder)) return;
    if (branch) await clearRefLocks(place.commonDir, [`refs/heads/${branch}`]);
    const exists = branch && (await resolveCommit(place.root, `refs/heads/${branch}`));
    if (!exists && !(await resolveCommit(place.root, from))) {
      throw new Blocked(
        `This repository lacks ${from}, where the work on ${branch ?? folder} stands.`,
        'Fetch that branch from where the task was worked on, or cancel the task and create it anew.',
      );
    }
    const fresh = branch ? ['-b', branch, folder, from] : ['--detach', folder, from];
    writeDurably(unfinishedFile(place), folder);
    try {
      await git(place.root, ['worktree', 'add', ...(exists ? [folder, branch] : fresh)]);
      writeNotes(folder, {});
    } finally {
      removeUnfinished(place);
    }
  });
}

/** Whether a complete worktree of this repository is there. Mends its links where folders were moved. */
export async function isWorktree(place: Place, folder: string): Promise<boolean> {
  if (!existsSync(join(folder, '.git'))) return false;
  if (!gitFolderOf(folder)) await tryGit(place.root, ['worktree', 'repair', folder]);
  const gitDir = gitFolderOf(folder);
  return gitDir !== null && isInside(place.commonDir, gitDir) && existsSync(notesFile(folder));
}

/** The caller has made sure that it holds no unsaved work. Also finishes a removal that was killed. */
export function removeWorktree(place: Place, folder: string): Promise<void> {
  return changeWorktrees(place, async () => {
    if (!(await isWorktree(place, folder)) || isLocked(gitDirOf(folder))) return;
    // Not `git worktree remove`: what a kill leaves of that looks like a worktree in which someone has deleted files.
    writeDurably(unfinishedFile(place), folder);
    rmSync(notesFile(folder));
    removeUnfinished(place);
  });
}

/** Fetches the worktree from where a moved repository left it, or else drops git's record of a deleted one. */
async function reclaim(place: Place, folder: string): Promise<boolean> {
  for (const record of recordsNamedLike(place, folder).filter(({ isComplete }) => isComplete)) {
    if (record.folder && (await isWorktree(place, record.folder))) {
      mkdirSync(dirname(folder), { recursive: true });
      rmSync(folder, { recursive: true, force: true });
      await git(place.root, ['worktree', 'move', record.folder, folder]);
      return true;
    }
    if (isLocked(record.gitDir)) continue;
    await keepLeftBehind(place.root, record.gitDir);
    rmSync(record.gitDir, { recursive: true });
  }
  return false;
}

/** `git worktree lock` is how a person asks to keep one, even while its drive is away. */
function isLocked(gitDir: string): boolean {
  return existsSync(join(gitDir, 'locked'));
}

/** Removes the worktree that was being made or removed: no agent has seen it yet, or all that it holds is saved. */
function removeUnfinished(place: Place): void {
  const folder = readIfPresent(unfinishedFile(place))?.toString();
  const records = folder ? recordsNamedLike(place, folder) : [];
  // A copy of a repository inherits the file, but not the folder.
  const isOurs = folder && isInside(place.commonDir, gitFolderOf(folder) ?? place.commonDir);
  if (isOurs && !records.some(({ isComplete }) => isComplete)) {
    // By hand, since git cannot remove what it was killed in the middle of making.
    removeFolder(folder);
    // A person may have a worktree of the same name elsewhere.
    for (const record of records)
      if (!record.folder || isSameFolder(record.folder, folder)) rmSync(record.gitDir, { recursive: true });
  }
  rmSync(unfinishedFile(place), { force: true });
}

/** For folders that need not exist. */
function isSameFolder(first: string, second: string): boolean {
  return basename(first) === basename(second) && withoutLinks(dirname(first)) === withoutLinks(dirname(second));
}

function removeFolder(folder: string): void {
  rmSync(join(folder, '.git'), { force: true });
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // It is no worktree any more. A file that cannot be deleted, such as a container's, must not hold up every task.
  }
}

function recordsNamedLike(place: Place, wanted: string): GitRecord[] {
  const home = join(place.commonDir, 'worktrees');
  return (existsSync(home) ? readdirSync(home) : []).flatMap((name) => {
    const gitDir = join(home, name);
    const dotGit = readIfPresent(join(gitDir, 'gitdir'))?.toString().trim();
    const folder = dotGit ? dirname(resolve(gitDir, dotGit)) : null;
    // A record has its folder's name, with a number where that is taken.
    const isNamed = folder ? basename(folder) === basename(wanted) : name.startsWith(basename(wanted));
    return isNamed ? [{ gitDir, folder, isComplete: existsSync(join(gitDir, WORKTREE_NOTES)) }] : [];
  });
}

/** Names the folder of a worktree while that is being made or removed. */
function unfinishedFile(place: Place): string {
  return join(place.commonDir, 'constellation', 'unfinished-worktree');
}

/** Two `git worktree` commands at once race on git's own files. */
function changeWorktrees<Result>(place: Place, work: () => Promise<Result>): Promise<Result> {
  return inTurn(place, 'worktrees', () => {
    removeUnfinished(place);
    return work();
  });
}
