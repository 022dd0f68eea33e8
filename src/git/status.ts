import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import picomatch from 'picomatch';
import { readIfPresent } from '../system/files.ts';
import { isLeftover } from '../toolchains/leftovers.ts';
import { gitEntries } from './git.ts';
import { readNotes } from './worktree-state.ts';

export interface Change {
  path: string;
  kind: 'tracked' | 'staged-new' | 'untracked' | 'unmerged';
}

export interface Status {
  head: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  changes: Change[];
}

/** The `head` of a branch that has no commit yet. */
export const NO_COMMIT = '(initial)';

/** The number of fields before the path, for each kind of line that git prints. */
const FIELDS: Record<string, number> = { '1': 8, u: 10, '?': 1 };

/** Changes inside a submodule cannot be committed from here, and count only with `inSubmodules`. */
export async function readStatus(folder: string, inSubmodules = false): Promise<Status> {
  const args = [
    'status',
    '--porcelain=v2',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    `--ignore-submodules=${inSubmodules ? 'none' : 'dirty'}`,
    '--untracked-files=all',
    '-z',
  ];
  const entries = await gitEntries(folder, args);
  const header = (name: string): string =>
    entries.find((entry) => entry.startsWith(`# branch.${name} `))?.split(' ')[2] ?? '';
  const changes = entries.filter((entry) => !entry.startsWith('#')).map(readChange);
  return { head: header('oid'), branch: header('head') === '(detached)' ? null : header('head'), changes };
}

/** Tells an agent's work from set-up output and from `leftOut`: the copied files and the paths of test reports. */
export function sortChanges(folder: string, changes: Change[], leftOut: string[]): { work: Change[]; other: Change[] } {
  const { made = [], changed = {} } = readNotes(folder);
  const isLeftOut = pathMatcher(leftOut);
  const madeBySetup = new Set(made);
  // Any Cargo command writes a lock file, also in a project that has chosen to commit none.
  const isUnaskedLock = (path: string): boolean =>
    basename(path) === 'Cargo.lock' &&
    !changes.some((change) => change.kind !== 'tracked' && change.path === path.replace(/lock$/, 'toml'));
  const isWork = ({ path, kind }: Change): boolean => {
    if (kind === 'unmerged') return true;
    if (isLeftOut(path)) return false;
    if (kind === 'tracked') return !Object.hasOwn(changed, path) || changed[path] !== contentHash(folder, path);
    return !madeBySetup.has(path) && !isLeftover(folder, path) && !(kind === 'untracked' && isUnaskedLock(path));
  };
  const work = new Set(changes.filter(isWork));
  return { work: [...work], other: changes.filter((change) => !work.has(change)) };
}

/** Matches paths against files, folders and globs. */
export function pathMatcher(patterns: string[]): (path: string) => boolean {
  const matchesGlob = picomatch(patterns, { dot: true });
  return (path) => patterns.some((pattern) => path === pattern || path.startsWith(`${pattern}/`)) || matchesGlob(path);
}

export function contentHash(folder: string, path: string): string {
  return createHash('sha1')
    .update(readIfPresent(join(folder, path)) ?? '')
    .digest('hex');
}

function readChange(entry: string): Change {
  const fields = entry.split(' ');
  const path = fields.slice(FIELDS[fields[0] ?? '']).join(' ');
  if (fields[0] === '?') return { path, kind: 'untracked' };
  if (fields[0] === 'u') return { path, kind: 'unmerged' };
  return { path, kind: fields[1]?.includes('A') ? 'staged-new' : 'tracked' };
}
