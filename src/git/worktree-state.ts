import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolderOf, WORKTREE_NOTES } from '../store/locate.ts';
import { Blocked } from '../system/errors.ts';
import { readOwnJson, writeDurably } from '../system/files.ts';

export interface Worktree {
  folder: string;
  branch: string;
  /** Paths and globs that are never committed. */
  leftOut: string[];
}

/** Kept in the worktree's own git folder. Its presence also shows that the checkout was completed. */
export interface WorktreeNotes {
  /** Stands for the set-up that has run here. */
  setupKey?: string;
  /** A set-up that works on the base and failed here, and a key for the commit and line that were tried. */
  setupFailure?: { attempt: string; text: string };
  /** While a set-up runs: the paths that differed from HEAD before it began. */
  beforeSetup?: string[];
  /** Untracked files that the set-up made. */
  made?: string[];
  /** Tracked files that the set-up changed, with a hash of what it left. */
  changed?: Record<string, string>;
  /** What the set-up added at the top of the worktree, ignored or not. */
  installed?: string[];
  /** Set while a deleted worktree is being prepared again for its open run. */
  restoring?: true;
  /** Set while the board is merging here. */
  merging?: true;
}

export function isMerging(folder: string): boolean {
  return existsSync(gitFile(folder, 'MERGE_HEAD'));
}

export function isRebasing(folder: string): boolean {
  return ['rebase-merge', 'rebase-apply/rebasing'].some((name) => existsSync(gitFile(folder, name)));
}

/** A file in the worktree's own git folder. */
export function gitFile(folder: string, name: string): string {
  return join(gitDirOf(folder), name);
}

export function gitDirOf(folder: string): string {
  const gitDir = gitFolderOf(folder);
  if (!gitDir) throw new Blocked(`The worktree ${folder} has gone.`, 'Run the same command again.');
  return gitDir;
}

export function readNotes(folder: string): WorktreeNotes {
  return readOwnJson(notesFile(folder)) ?? {};
}

export function writeNotes(folder: string, notes: WorktreeNotes): void {
  writeDurably(notesFile(folder), JSON.stringify(notes));
}

export function updateNotes(folder: string, changes: WorktreeNotes): void {
  writeNotes(folder, { ...readNotes(folder), ...changes });
}

export function notesFile(folder: string): string {
  return gitFile(folder, WORKTREE_NOTES);
}
