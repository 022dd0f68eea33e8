import type { Item, Task } from '../../core/schema.ts';
import { isSubtask } from '../../core/task.ts';
import { git } from '../../git/git.ts';
import { isAncestor } from '../../git/history.ts';
import { beginMerge, undoKilledMerge } from '../../git/merging.ts';
import { copyFiles, isSetUp, leftOutPaths, setupKey } from '../../git/outfitting.ts';
import { isMerging, isRebasing, readNotes, updateNotes, type Worktree } from '../../git/worktree-state.ts';
import { ensureWorktree, isWorktree } from '../../git/worktrees.ts';
import { redactText } from '../../secrets/copied.ts';
import { Blocked } from '../../system/errors.ts';
import { hash } from '../../system/hash.ts';
import { describeEnd } from '../../system/shell.ts';
import { type Context, rigFor, worktreeOf } from '../context.ts';
import { awaitJob } from '../jobs/requests.ts';

const SHOWN_OUTPUT = 600;

/** The item's worktree, made again from its branch if someone has deleted it. */
export async function openWorktree(context: Context, task: Task, item: Item): Promise<Worktree> {
  const { place, settings } = context;
  const worktree = { folder: worktreeOf(place, item), branch: item.branch ?? '', leftOut: leftOutPaths(settings) };
  // In a mission no agent has worked on the task itself, so its branch may be still to make.
  if (isSubtask(item) && !task.head) await openWorktree(context, task, task);
  const cutFrom = isSubtask(item) ? `refs/heads/${task.branch}` : task.baseCommit;
  await ensureWorktree(place, worktree.folder, item.branch, item.head ?? cutFrom ?? 'HEAD');
  await undoKilledMerge(worktree);
  return worktree;
}

/** Readies the worktree for an agent: copied files, set-up, and any merge to resolve. Returns the branch's tip. */
export async function prepareWorkplace(context: Context, task: Task, item: Item): Promise<string> {
  const worktree = await openWorktree(context, task, item);
  const { folder } = worktree;
  const head = await git(folder, ['rev-parse', `refs/heads/${item.branch}`]);
  copyFiles(context.place, context.settings, folder, false);
  if (isMerging(folder) || isRebasing(folder)) return head;
  await setUp(context, task, folder, head);
  const incoming = item.setback?.conflict?.commit;
  if (incoming && !(await isAncestor(folder, incoming, 'HEAD')))
    await beginMerge(worktree, incoming, `Resolve the conflicts of ${item.id}`);
  return head;
}

/** For an open run, whose agent may be at work: only a worktree that has gone is prepared again. */
export async function restoreWorkplace(context: Context, task: Task, item: Item): Promise<void> {
  const folder = worktreeOf(context.place, item);
  if (!(await isWorktree(context.place, folder)) || readNotes(folder).restoring) {
    await openWorktree(context, task, item);
    // The set-up may outlast this call, and the next must go on waiting for it.
    updateNotes(folder, { restoring: true });
    await prepareWorkplace(context, task, item);
    updateNotes(folder, { restoring: undefined });
  }
}

/** A set-up that fails on the base too is the environment's fault. Any other failure is noted for the prompt. */
async function setUp(context: Context, task: Task, folder: string, head: string): Promise<void> {
  const { setup } = context.settings;
  if (!setup) return;
  const key = await setupKey(folder, setup);
  const attempt = hash([key, head, task.epoch]);
  if (isSetUp(folder, key) || readNotes(folder).setupFailure?.attempt === attempt) return;
  context.progress(`Setting up ${folder}`);
  const base = head === task.baseCommit ? undefined : task.baseCommit;
  const job = { kind: 'setup', folder, line: setup, key, rig: rigFor(context, task), base } as const;
  const result = await awaitJob(context, task, job);
  if (result.exitCode === 0) return;
  const output = (await redactText(context, result.output)).slice(-SHOWN_OUTPUT);
  const text = `The set-up \`${setup}\` ${describeEnd(result)}.\n${output}`.trim();
  if (!result.worksOnBase)
    throw new Blocked(text, 'Mend the machine, or "setup" in constellation.json, then run the same command again.');
  updateNotes(folder, { setupFailure: { attempt, text } });
}
