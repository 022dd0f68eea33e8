import { type GitOptions, type GitResult, git, tryGit } from './git.ts';

/** The commit that a name stands for, or null. */
export async function resolveCommit(cwd: string, name: string): Promise<string | null> {
  const { exitCode, stdout } = await tryGit(cwd, [
    'rev-parse',
    '--verify',
    '--quiet',
    '--end-of-options',
    `${name}^{commit}`,
  ]);
  return exitCode === 0 ? stdout : null;
}

export async function isAncestor(cwd: string, ancestor: string, descendant: string): Promise<boolean> {
  return (
    ancestor === descendant || (await tryGit(cwd, ['merge-base', '--is-ancestor', ancestor, descendant])).exitCode === 0
  );
}

/** The newest commit that both hold, or null. */
export async function mergeBaseOf(cwd: string, first: string, second: string): Promise<string | null> {
  const { exitCode, stdout } = await tryGit(cwd, ['merge-base', first, second]);
  return exitCode === 0 ? stdout : null;
}

const BOARD_IDENTITY = {
  GIT_AUTHOR_NAME: 'Constellation',
  GIT_AUTHOR_EMAIL: 'constellation@localhost',
  GIT_COMMITTER_NAME: 'Constellation',
  GIT_COMMITTER_EMAIL: 'constellation@localhost',
};

/** For a command that makes a commit: as the user where git knows who that is, and as the board otherwise. */
export async function tryGitAsAuthor(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const result = await tryGit(cwd, args, options);
  if (result.exitCode === 0 || !/identity unknown|tell me who you are|empty ident/.test(result.stderr)) return result;
  return tryGit(cwd, args, { ...options, env: { ...options.env, ...BOARD_IDENTITY } });
}

/** Where commits that would otherwise be lost are kept. */
export function asideRef(name: string): string {
  return `refs/constellation/aside/${name}`;
}

/** A commit of this tree that no branch points at. */
export function looseCommit(cwd: string, tree: string, parents: string[], message: string): Promise<string> {
  const args = ['commit-tree', tree, ...[...new Set(parents)].flatMap((parent) => ['-p', parent]), '-m', message];
  return git(cwd, args, { env: BOARD_IDENTITY });
}
