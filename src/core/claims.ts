import picomatch from 'picomatch';
import { groupBy } from './groups.ts';
import type { Item, Subtask, Task } from './schema.ts';
import { isSubtask, isUnfinished } from './task.ts';

export interface Conflict {
  file: string;
  tasks: string[];
}

/** Matching takes longer by a factor with each one. */
const MOST_WILDCARDS = 4;

/** Whether two claims (paths, folders or globs) may name the same file. In doubt, they do. */
export function claimsOverlap(first: string, second: string): boolean {
  // Letter case is ignored because it is on macOS and Windows.
  const [a, b] = [first.toLowerCase(), second.toLowerCase()];
  if (contains(a, b) || contains(b, a)) return true;
  if (isGlob(a) && isGlob(b)) return sharePlace(a, b) && extensionsMayMatch(a, b);
  if (isGlob(a)) return globMayReach(a, b);
  return isGlob(b) && globMayReach(b, a);
}

/** A subtask that names no files may touch any. */
export function subtasksOverlap(a: Subtask, b: Subtask): boolean {
  if (a.files.length === 0 || b.files.length === 0) return true;
  return a.files.some((first) => b.files.some((second) => claimsOverlap(first, second)));
}

/**
 * Files that two unfinished tasks claim, or two unmerged subtasks of one task. A plan claims files, and so does
 * changing them: `changed` has those by the id of the task or subtask.
 */
export function findConflicts(tasks: Task[], changed: Map<string, string[]>): Conflict[] {
  const all = tasks
    .filter(isUnfinished)
    .flatMap((task) =>
      [task, ...task.subtasks].filter(({ state }) => state !== 'cancelled').map((item) => ({ task, item })),
    );
  const claimants = groupBy(all, ({ item }) => [
    ...(isSubtask(item) ? item.files : []),
    ...(changed.get(item.id) ?? []),
  ]);
  const files = [...claimants.keys()].sort();
  const globs = files.filter(isGlob);
  const byLowerCase = groupBy(files, (file) => [file.toLowerCase()]);
  return files.flatMap((file) => {
    const holders = withParents(file.toLowerCase()).flatMap((path) => byLowerCase.get(path) ?? []);
    const wider = new Set([...holders, ...globs.filter((glob) => claimsOverlap(glob, file))]);
    const rivals = nameRivals([...wider].flatMap((claim) => claimants.get(claim) ?? []));
    return rivals.length > 1 ? [{ file, tasks: rivals }] : [];
  });
}

interface Claimant {
  task: Task;
  item: Item;
}

/** A task goes by its own id, unless its subtasks are rivals of each other. */
function nameRivals(claimants: Claimant[]): string[] {
  const unmerged = new Map<string, Set<string>>();
  for (const { task, item } of claimants) {
    const ids = unmerged.get(task.id) ?? new Set();
    unmerged.set(task.id, isSubtask(item) && isUnfinished(item) ? ids.add(item.id) : ids);
  }
  return [...unmerged].flatMap(([task, ids]) => (ids.size > 1 ? [...ids] : [task])).sort();
}

function withParents(path: string): string[] {
  return ['.', ...path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/'))];
}

/** `[id]` and `(group)` are real folder names, so brackets alone make no glob. */
function isGlob(claim: string): boolean {
  return /[*?{]/.test(claim);
}

function contains(folder: string, path: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

function fixedFolder(glob: string): string {
  return glob.slice(0, Math.max(0, glob.lastIndexOf('/', glob.search(/[*?{]/)))) || '.';
}

function sharePlace(a: string, b: string): boolean {
  return contains(fixedFolder(a), fixedFolder(b)) || contains(fixedFolder(b), fixedFolder(a));
}

/** `.github` has none. */
function extension(claim: string): string | undefined {
  return /(?<=[^/])\.\w+$/.exec(claim)?.[0];
}

function extensionsMayMatch(a: string, b: string): boolean {
  return !extension(a) || !extension(b) || extension(a) === extension(b);
}

function globMayReach(glob: string, path: string): boolean {
  if (!contains(fixedFolder(glob), path)) return false;
  // A path without an extension may be a folder that holds a match.
  if (!extension(path) || glob.split(/\*+/).length > MOST_WILDCARDS + 1) return true;
  const matches = picomatch(glob.replace(/[[\]()]/g, '\\$&'), { dot: true });
  // The glob may name a folder that the file is in.
  return withParents(path).some((place) => matches(place));
}
