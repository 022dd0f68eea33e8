import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import type { Item, Task } from '../../core/schema.ts';
import { isSubtask, pendingSubtasks } from '../../core/task.ts';
import type { Event } from '../../core/transition.ts';
import { stagesOf } from '../../core/workflows.ts';
import { baseTip } from '../../git/base.ts';
import { git } from '../../git/git.ts';
import { firstFreeName, knownBranches } from '../../git/remote.ts';
import { Blocked } from '../../system/errors.ts';
import { baseOf, type Context, waiver, worktreeOf } from '../context.ts';
import { requirePrerequisites } from '../prerequisites.ts';
import { footingOf } from './stacking.ts';

// Nothing here changes anything, so a preview can take these steps too.

export async function start(context: Context, task: Task, item: Item): Promise<Event> {
  if (item !== task) return { kind: 'started', item: item.id };
  requireTests(context, task);
  await baseTip(context.place.root, await baseOf(context, task));
  return { kind: 'started', item: item.id, stackedOn: await requirePrerequisites(context, task) };
}

/** Picks a branch and a folder that nobody has. They are made only once the board has recorded them as its own. */
export async function nameBranch(context: Context, task: Task, item: Item): Promise<Event> {
  const { place, settings } = context;
  const isAlone = isSubtask(item) && pendingSubtasks(task).length === 1 && stagesOf(task, item).length === 1;
  // With nothing to run beside it and no review before its merge, a subtask is spared a second worktree, set-up and merge.
  if (isAlone && task.branch && task.worktree)
    return { kind: 'branched', item: item.id, branch: task.branch, worktree: task.worktree };

  const branches = await knownBranches(place.root);
  const own = task.issue ? `issue-${task.issue.number}` : task.id;
  const wanted = isSubtask(item) ? basename(worktreeOf(place, task)) + item.id.slice(task.id.length) : own;
  const name = await firstFreeName(wanted, (candidate) => {
    const hasFolder = ['', '.runs', '.checks'].some((suffix) =>
      existsSync(join(settings.worktrees, candidate + suffix)),
    );
    const branch = `constellation/${candidate}`.toLowerCase();
    return !hasFolder && !branches.has(branch) && ![...branches].some((other) => other.startsWith(`${branch}/`));
  });
  const worktree = relative(place.root, join(settings.worktrees, name));
  const event = { kind: 'branched', item: item.id, branch: `constellation/${name}`, worktree } as const;
  if (isSubtask(item)) return event;
  const base = await baseOf(context, task);
  await noteUncommitted(context, base);
  return { ...event, base: { name: base, commit: (await footingOf(context, task)).commit } };
}

export function requireTests({ settings }: Context, task: Task): void {
  if (settings.test.command || waiver(settings, task)) return;
  throw new Blocked(
    'There is no test command, so the board could prove nothing.',
    'Set test.command and test.junit in constellation.json (`constellation init` detects them), or waive the checks with "test": false there or with `create --no-tests REASON`.',
  );
}

async function noteUncommitted({ place, progress }: Context, base: string): Promise<void> {
  const changes = await git(place.root, [
    'status',
    '--porcelain',
    '--',
    '.',
    ':(exclude)constellation.json',
    ':(exclude).constellation',
  ]).catch(() => '');
  if (changes)
    progress(`Your checkout has uncommitted work. It is left out: the agents start from the last commit of ${base}.`);
}
