import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { InputError } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';

/** Where a board and everything that belongs to it live. */
export interface Place {
  boardFile: string;
  /** The main checkout. */
  root: string;
  /** Git's folder that all worktrees share. */
  commonDir: string;
  /** Locks, reports, evidence and the board's copy. */
  stateDir: string;
}

export interface Checkout {
  root: string;
  gitDir: string;
  commonDir: string;
}

/** The file in a worktree's own git folder that marks it as one of ours. */
export const WORKTREE_NOTES = 'constellation.json';

/** Reads git's files itself: starting git would cost a quick command a fifth of its time. */
export function locate(cwd: string, boardOverride?: string): Place {
  const override = boardOverride ? boardPath(resolve(cwd, boardOverride)) : undefined;
  const home = override && (followPointer(checkoutPointer(`${override}.state`)) ?? dirname(override));
  const checkout = (home && findCheckout(home)) || findCheckout(cwd);
  if (!checkout) {
    throw new InputError(
      `${cwd} is not inside a git repository.`,
      'Go to your repository, or make one with `git init` and a first commit.',
    );
  }
  const { commonDir } = checkout;
  const root = mainCheckout(checkout);
  const usual = join(root, 'board.json');
  const boardFile = override ?? usual;
  if (boardFile === usual) return { boardFile, root, commonDir, stateDir: join(commonDir, 'constellation') };
  const stateDir = isInside(root, boardFile)
    ? join(commonDir, 'constellation', 'boards', encodeURIComponent(relative(root, boardFile)))
    : `${boardFile}.state`;
  return { boardFile, root, commonDir, stateDir };
}

export function findCheckout(start: string): Checkout | null {
  for (let root = start; ; root = dirname(root)) {
    const gitDir = gitFolderOf(root);
    if (gitDir) return { root, gitDir, commonDir: followPointer(join(gitDir, 'commondir')) ?? gitDir };
    if (root === dirname(root)) return null;
  }
}

/** As git itself spells it, with links resolved. */
export function gitFolderOf(root: string): string | null {
  const dotGit = join(root, '.git');
  const found = statSync(dotGit, { throwIfNoEntry: false });
  const gitDir = found?.isFile() ? followPointer(dotGit) : found && dotGit;
  return gitDir && existsSync(join(gitDir, 'HEAD')) ? realpathSync.native(gitDir) : null;
}

/** `init` notes the checkout here where nothing else leads to it: a submodule, a bare clone, a board kept elsewhere. */
export function checkoutPointer(stateDir: string): string {
  return join(stateDir, 'checkout');
}

export function isInside(folder: string, path: string): boolean {
  return resolve(path) === resolve(folder) || resolve(path).startsWith(join(resolve(folder), '/'));
}

function mainCheckout({ root, gitDir, commonDir }: Checkout): string {
  if (gitDir === commonDir) return root;
  return (
    followPointer(checkoutPointer(join(commonDir, 'constellation'))) ??
    (basename(commonDir) === '.git' ? dirname(commonDir) : root)
  );
}

function followPointer(file: string): string | null {
  const target = readIfPresent(file)
    ?.toString()
    .replace(/^gitdir: /, '')
    .trim();
  return target ? resolve(dirname(file), target) : null;
}

function boardPath(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return join(realpathSync(path), 'board.json');
  return existsSync(dirname(path)) ? join(realpathSync(dirname(path)), basename(path)) : path;
}
