import { InputError } from '../system/errors.ts';
import { changedFiles, touchedPaths } from './diffs.ts';
import { git, tryGit } from './git.ts';
import { isAncestor, looseCommit, mergeBaseOf, resolveCommit } from './history.ts';

const USUAL_BASES = ['main', 'master', 'trunk', 'develop'];
/** Bounds on the search for the commit in which a change was squashed. */
const MOST_PATHS = 50;
const MOST_LANDINGS = 30;

/** The remote's default branch, a usual name, or else the branch that is checked out. */
export async function detectBase(root: string): Promise<string> {
  const format = '--format=%(HEAD)%(refname) %(symref)';
  const refs = (await git(root, ['for-each-ref', format, 'refs/heads', 'refs/remotes/origin/HEAD'])).split('\n');
  const remoteDefault = refs
    .map((ref) => /^ refs\/remotes\/origin\/HEAD refs\/remotes\/origin\/(.+)/.exec(ref)?.[1])
    .find(Boolean);
  const branches = refs.flatMap((ref) => /^.refs\/heads\/(\S+)/.exec(ref)?.[1] ?? []);
  const current = refs.map((ref) => /^\*refs\/heads\/(\S+)/.exec(ref)?.[1]).find(Boolean);
  const usual = [current, ...USUAL_BASES].find((name) => name && USUAL_BASES.includes(name) && branches.includes(name));
  const base = remoteDefault ?? usual ?? current ?? (await resolveCommit(root, 'HEAD'));
  if (!base) throw noCommits();
  return base;
}

/** The base's newest commit that is known here: its upstream's, where a fetch has left the local branch behind. */
export async function baseTip(root: string, base: string): Promise<string> {
  const local = `refs/heads/${base}`;
  const listed = await git(root, [
    'for-each-ref',
    '--format=%(refname) %(objectname) %(upstream) %(upstream:trackshort)',
    local,
    `refs/remotes/origin/${base}`,
  ]);
  const [[name, commit, upstream = '', standing] = [], [twin, fetched] = []] = listed
    .split('\n')
    .map((line) => line.split(' '));
  // A branch that was pushed without -u has no upstream, and falls behind all the same.
  const isUntracked = name === local && !upstream && twin === `refs/remotes/origin/${base}`;
  if (isUntracked && commit && fetched && (await isAncestor(root, commit, fetched))) return fetched;
  if (name === local && commit && standing !== '<') return commit;
  const tip =
    (await resolveCommit(root, name === local ? upstream : base)) ?? (await resolveCommit(root, `origin/${base}`));
  if (tip) return tip;
  if (!(await resolveCommit(root, 'HEAD'))) throw noCommits();
  throw new InputError(
    `The base "${base}" is no branch or commit of this repository.`,
    'Fetch it, or correct "base" in constellation.json or --base.',
  );
}

/** A branch goes by its name. Anything else, such as HEAD~2, would drift, and is pinned to its commit. */
export async function lastingName(root: string, base: string): Promise<string> {
  const commit = await baseTip(root, base);
  const { exitCode, stdout } = await tryGit(root, [
    'rev-parse',
    '--symbolic-full-name',
    '--verify',
    '--end-of-options',
    base,
  ]);
  if (exitCode !== 0) return base;
  return /^refs\/(?:heads|remotes)\/(.+)/.exec(stdout)?.[1] ?? commit;
}

/** Whether the base holds what `head` changed, by a merge, a rebase or a squash. */
export async function holdsChange(root: string, base: string, head: string): Promise<boolean> {
  if (await isAncestor(root, head, base)) return true;
  const fork = await mergeBaseOf(root, base, head);
  if (!fork) return false;
  const squashed = await looseCommit(root, `${head}^{tree}`, [fork], 'squashed');
  for (const candidate of [squashed, head]) {
    if (!/^\+/m.test(await git(root, ['cherry', base, candidate]))) return true;
  }
  // A squash onto a base that had moved nearby has another patch, but merging again there changes nothing.
  const files = touchedPaths(await changedFiles(root, fork, head)).slice(0, MOST_PATHS);
  const range = [`--max-count=${MOST_LANDINGS}`, `${fork}..${base}`, '--', ...files];
  const listed = await git(root, ['log', '--no-show-signature', '--format=%H %T', ...range], {
    env: { GIT_LITERAL_PATHSPECS: '1' },
  });
  for (const [, landing = '', tree] of listed.matchAll(/^(\w+) (\w+)$/gm)) {
    const merged = await tryGit(root, ['merge-tree', '--write-tree', landing, head]);
    if (merged.exitCode === 0 && merged.stdout === tree) return true;
  }
  return false;
}

export function noCommits(): InputError {
  return new InputError(
    'This repository has no commits yet.',
    'Make a first commit: agents work on branches cut from one.',
  );
}
