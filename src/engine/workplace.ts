import type { Item, Task } from '../core/schema.ts';
import { isSubtask } from '../core/task.ts';
import { git } from '../git/git.ts';
import { beginMerge, isMerging } from '../git/merging.ts';
import { copyFiles, setupKey } from '../git/outfitting.ts';
import { ensureWorktree, readNotes } from '../git/worktrees.ts';
import { Blocked } from '../system/errors.ts';
import { describeEnd } from '../system/shell.ts';
import { type Context, worktreeOf } from './context.ts';
import { awaitJob } from './jobs.ts';

export interface Workplace {
  head: string;
  setupFailure?: string;
}

/** The item's worktree, made again from its branch if someone has deleted it. */
export async function openWorktree({ place }: Context, task: Task, item: Item): Promise<string> {
  const folder = worktreeOf(place, item);
  const cutFrom = isSubtask(item) ? `refs/heads/${task.branch}` : task.baseCommit;
  await ensureWorktree(place, folder, item.branch, item.head ?? cutFrom ?? 'HEAD');
  return folder;
}

/** Makes the worktree ready for an agent: copied files, set-up, and any merge that the agent has to resolve. */
export async function prepareWorkplace(context: Context, task: Task, item: Item): Promise<Workplace> {
  const { place, settings } = context;
  const folder = await openWorktree(context, task, item);
  const head = await git(folder, ['rev-parse', `refs/heads/${item.branch}`]);
  copyFiles(place, settings, folder, false);
  const conflict = item.setback?.conflict;
  const setupFailure = isMerging(folder) ? undefined : await setUp(context, task, folder);
  if (setupFailure && head === task.baseCommit) {
    throw new Blocked(
      setupFailure,
      'Mend the machine, or "setup" in constellation.json, then run the same command again.',
    );
  }
  if (conflict && !isMerging(folder)) await beginMerge(folder, conflict.commit, `Resolve the conflicts of ${item.id}`);
  return { head, setupFailure };
}

/** Returns what went wrong, if anything did. */
async function setUp(context: Context, task: Task, folder: string): Promise<string | undefined> {
  const { setup } = context.settings;
  if (!setup) return undefined;
  const key = await setupKey(folder, setup);
  if (readNotes(folder).setupKey === key) return undefined;
  context.progress(`Setting up ${folder}`);
  const result = await awaitJob(context, task, { kind: 'setup', folder, line: setup, key });
  return result.exitCode === 0
    ? undefined
    : `The set-up \`${setup}\` ${describeEnd(result)}.\n${result.output.slice(-600)}`.trim();
}
