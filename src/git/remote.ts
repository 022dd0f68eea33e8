import { Blocked } from '../system/errors.ts';
import { git, gitFailure, tryGit } from './git.ts';
import { githubRepository } from './github-remote.ts';
import { isAncestor } from './history.ts';

export interface GitHubRemote {
  name: string;
  repository: string;
}

export const SILENCE_MS = 80_000;

/** `origin` if that is on GitHub, else the first remote that is. */
export async function findGitHubRemote(root: string): Promise<GitHubRemote | null> {
  const { stdout } = await tryGit(root, ['config', '--get-regexp', String.raw`^remote\..*\.url$`]);
  const remotes = [...stdout.matchAll(/^remote\.(\S+)\.url (.+)$/gm)].flatMap(([, name = '', url = '']) => {
    const repository = githubRepository(url, process.env);
    return repository ? [{ name, repository }] : [];
  });
  return remotes.find(({ name }) => name === 'origin') ?? remotes[0] ?? null;
}

/** `name`, `name.2`, `name.3`...: the first that is free. */
export async function firstFreeName(
  name: string,
  isFree: (candidate: string) => boolean | Promise<boolean>,
): Promise<string> {
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : `${name}.${number}`;
    if (await isFree(candidate)) return candidate;
  }
}

/** The names of our kind of branch, here and on every remote as last fetched, in lower case. */
export async function knownBranches(root: string): Promise<Set<string>> {
  const refs = await git(root, [
    'for-each-ref',
    '--format=%(refname)',
    'refs/heads/constellation',
    'refs/remotes/*/constellation/*',
  ]);
  return new Set(refs.split('\n').map((ref) => ref.slice(ref.lastIndexOf('constellation/')).toLowerCase()));
}

/** The name for a branch's first push: its own, unless the remote has a stranger's branch of that name. */
export async function remoteBranchName(
  root: string,
  remote: string,
  branch: string,
  baseCommit: string,
  head: string,
): Promise<string> {
  const listing = await git(root, ['ls-remote', '--heads', remote, `refs/heads/${branch}*`], { silenceMs: SILENCE_MS });
  const tips = new Map([...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, tip = '', name]) => [name, tip]));
  return firstFreeName(branch, async (name) => {
    const tip = tips.get(name);
    // One of our own commits is there where we were killed between the push and noting it.
    return !tip || ((await isAncestor(root, tip, head)) && !(await isAncestor(root, tip, baseCommit)));
  });
}

/** Never forced. The user's pre-push hook runs, as Git LFS needs it to. */
export async function push(folder: string, remote: string, commit: string, branch: string): Promise<void> {
  const args = ['push', '--no-follow-tags', remote, `${commit}:refs/heads/${branch}`];
  const result = await tryGit(folder, args, { hooks: true, silenceMs: SILENCE_MS });
  if (result.exitCode === 0) return;
  if (!/\((fetch first|non-fast-forward)\)/.test(result.stderr)) throw gitFailure(folder, args, result);
  throw new Blocked(
    `${remote}/${branch} has commits that the task's branch lacks, and nothing is force-pushed.`,
    `Run \`git pull --no-rebase ${remote} ${branch}\` in ${folder}, then the same command again: the result is checked anew.`,
  );
}
