import type { Task } from '../core/schema.ts';
import { baseTip, holdsChange } from '../git/base.ts';
import { resolveCommit } from '../git/git.ts';
import { readBoard } from '../store/read.ts';
import { Blocked } from '../system/errors.ts';
import { baseOf, type Context } from './context.ts';

export async function requirePrerequisites(context: Context, task: Task): Promise<void> {
  if (!task.after?.length) return;
  const unmet = await prerequisiteFinder(context, (await readBoard(context.place)).tasks)(task);
  if (!unmet[0]) return;
  throw new Blocked(
    `${task.id} comes after ${unmet.map(({ id, state }) => `${id} (${state})`).join(', ')}, whose change is not in the base yet.`,
    `Finish ${unmet[0].id}, merge it into ${await baseOf(context, task)}, and fetch or pull that here.`,
  );
}

/** Gives the prerequisites that a task still waits for, asking git only once about each. */
export function prerequisiteFinder(context: Context, tasks: Task[]): (task: Task) => Promise<Task[]> {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const landed = new Map<string, boolean>();
  return async (task) => {
    const unmet: Task[] = [];
    for (const earlier of task.after?.flatMap((id) => byId.get(id) ?? []) ?? []) {
      const key = `${earlier.id} ${task.base}`;
      if (!landed.has(key)) landed.set(key, await hasLanded(context, earlier, task));
      if (!landed.get(key)) unmet.push(earlier);
    }
    return unmet;
  };
}

async function hasLanded(context: Context, earlier: Task, dependant: Task): Promise<boolean> {
  if (earlier.state === 'done' && !earlier.branch) return true;
  // A young branch is in the base only because it holds nothing yet.
  if (!earlier.head || earlier.head === earlier.baseCommit) return false;
  const { root } = context.place;
  const base = await baseTip(root, await baseOf(context, dependant));
  const pushed = earlier.pr?.url ? [`refs/remotes/origin/${earlier.pr.branch}`] : [];
  // A person may have added commits, or deleted the branch after merging it.
  for (const name of [earlier.head, `refs/heads/${earlier.branch}`, ...pushed]) {
    const tip = await resolveCommit(root, name);
    if (tip && (await holdsChange(root, base, tip))) return true;
  }
  // Git has pruned the commits of a branch that was finished and deleted long ago.
  return earlier.state === 'done' && !(await resolveCommit(root, earlier.head));
}
