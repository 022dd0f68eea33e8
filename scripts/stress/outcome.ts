import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Item, Task } from '../../src/core/schema.ts';
import { gitFolderOf, WORKTREE_NOTES } from '../../src/store/locate.ts';
import type { Sandbox } from './sandbox.ts';

/** What a command has brought about, without the times and commit ids that differ from one try to the next. */
export interface Outcome {
  tasks: object[];
  /** The tree of each branch, here and on the remote. */
  branches: string[];
  pullRequests: string[];
  /** Each agent's worktree, with its branch and what is uncommitted there. */
  worktrees: string[];
}

const TREES = '--format=%(refname) %(tree)';

export function outcomeOf(box: Sandbox): Outcome {
  const remote = box.git('-C', join(box.home, 'remote.git'), 'for-each-ref', TREES);
  const folder = `${box.root}.worktrees`;
  const worktrees = entriesOf(folder).filter((name) => !/\.(runs|checks)$/.test(name));
  return {
    tasks: box.tasks().map(essenceOf),
    branches: [...box.git('for-each-ref', TREES, 'refs/heads').split('\n'), ...remote.split('\n')],
    pullRequests: entriesOf(join(box.home, 'bin', 'gh-pulls')),
    worktrees: worktrees.map((name) =>
      gitFolderOf(join(folder, name))
        ? box.git('-C', join(folder, name), 'status', '--short', '--branch')
        : `${name} is no worktree`,
    ),
  };
}

/** Every task and subtask that the board had is there, and every run with the verdict that it had. */
export function assertNothingGone(before: Task[], after: Task[]): void {
  const facts = (tasks: Task[]): string[] =>
    tasks.flatMap(({ id, subtasks, runs }) => [
      id,
      ...[...subtasks, ...runs].map((entry) => entry.id),
      ...runs.flatMap((run) => (run.verdict ? `${run.id} ${run.verdict}` : [])),
    ]);
  const kept = new Set(facts(after));
  const gone = facts(before).filter((fact) => !kept.has(fact));
  assert(gone.length === 0, `confirmed and gone: ${gone.join(', ')}`);
}

/** The agents' commits, and those that the board names, are held by a ref or a worktree; a reflog does not count. */
export function assertNoOrphans(box: Sandbox, commits: string[]): void {
  const items = box.tasks().flatMap((task): Item[] => [task, ...task.subtasks]);
  const orphans = box.git('rev-list', ...commits, ...items.flatMap(({ head }) => head ?? []), '--not', '--all');
  assert(orphans === '', `orphaned commits: ${orphans}`);
  box.git('fsck', '--connectivity-only');
}

/** No lock of git's, and no half-made worktree. */
export function assertNothingInTheWay(box: Sandbox): void {
  const gitDir = join(box.root, '.git');
  const locks = readdirSync(gitDir, { recursive: true, encoding: 'utf8' }).filter(
    (path) => /\.(lock|new)$|\/locked$/.test(path) && !path.startsWith('constellation/'),
  );
  assert(locks.length === 0, `locks of git's are left: ${locks.join(', ')}`);
  const records = entriesOf(join(gitDir, 'worktrees')).map((name) => join(gitDir, 'worktrees', name));
  const halfMade = records.filter((record) => !existsSync(join(record, WORKTREE_NOTES)));
  assert(halfMade.length === 0, `half-made worktrees are left: ${halfMade.map((record) => basename(record))}`);
}

/** Whatever has changed in the user's checkout, but for the board and its backups. */
export function litterIn(box: Sandbox): string[] {
  const changes = box.git('status', '--short', '--ignored').split('\n');
  return changes.filter((line) => !/^!! board\.json(\.bak\.[1-3])?$/.test(line));
}

/** Without its id: a `create` that is killed may use one up. */
function essenceOf(task: Task): object {
  const progress = ({ title, state, duty, retries, branch }: Item): object => ({ title, state, duty, retries, branch });
  return {
    ...progress(task),
    stop: task.stop,
    pr: task.pr?.branch,
    notes: task.notes,
    criteria: task.criteria.map(({ status }) => status),
    subtasks: task.subtasks.map(progress),
    runs: task.runs.map(({ id, agent, status, verdict, parseErrors }) =>
      [id, agent, status, verdict, parseErrors].join(' '),
    ),
  };
}

function entriesOf(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}
