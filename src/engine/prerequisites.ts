import type { Task } from '../core/schema.ts';
import { isUnfinished, pendingSubtasks } from '../core/task.ts';
import { prerequisiteIds, waitsFinder } from '../core/waiting.ts';
import { baseTip, holdsChange } from '../git/base.ts';
import { isAncestor, resolveCommit } from '../git/history.ts';
import { readCurrentTasks } from '../store/read.ts';
import { Blocked } from '../system/errors.ts';
import { baseOf, type Context } from './context.ts';

/** Returns the prerequisite whose branch the task has to start from, if there is one. */
export async function requirePrerequisites(context: Context, task: Task): Promise<string | undefined> {
  if (prerequisiteIds(task).length === 0) return undefined;
  const tasks = await readCurrentTasks(context.place, task.id);
  const unmet = await prerequisiteFinder({ ...context, stack: false }, tasks)(task);
  if (!unmet[0]) return undefined;
  const carrier = await carrierAmong(context, task, unmet, waitsFinder(tasks)(task).awaited, tasks);
  if (carrier) return carrier.id;
  const stacking = context.stack
    ? ' --stack needs one in human-test, with the same base, that holds all the others.'
    : '';
  throw new Blocked(
    `${task.id} comes after ${unmet.map(({ id, state }) => `${id} (${state})`).join(', ')}, whose change is not in the base yet.`,
    `Finish ${unmet[0].id}, merge it into ${await baseOf(context, task)}, and fetch or pull that here.${stacking}`,
  );
}

/** Gives the prerequisites that a task still waits for, asking git only once about each. */
export function prerequisiteFinder(context: Context, tasks: Task[]): (task: Task) => Promise<Task[]> {
  const waitsOf = waitsFinder(tasks);
  const landed = new Map<string, boolean>();
  const tips = new Map<Task['base'], string>();
  const tipFor = async (task: Task): Promise<string> => {
    const tip = tips.get(task.base) ?? (await baseTip(context.place.root, await baseOf(context, task)));
    tips.set(task.base, tip);
    return tip;
  };
  return async (task) => {
    const unmet: Task[] = [];
    const { awaited } = waitsOf(task);
    for (const earlier of awaited) {
      const key = `${earlier.id} ${task.base}`;
      if (!landed.has(key)) landed.set(key, await holdsTask(context, await tipFor(task), earlier, tasks));
      if (!landed.get(key)) unmet.push(earlier);
    }
    return (await carrierAmong(context, task, unmet, awaited, tasks)) ? [] : unmet;
  };
}

/** With `--stack`: the unmerged prerequisite that is finished and holds every other one, merged or not. */
async function carrierAmong(
  context: Context,
  task: Task,
  unmet: Task[],
  awaited: Task[],
  tasks: Task[],
): Promise<Task | undefined> {
  const holdsOthers = async (carrier: Task, commit: string): Promise<boolean> => {
    for (const other of awaited.filter(({ id }) => id !== carrier.id)) {
      if (!(await holdsTask(context, commit, other, tasks))) return false;
    }
    return true;
  };
  for (const carrier of context.stack ? unmet : []) {
    if (carrier.state !== 'human-test' || carrier.stop || !carrier.pr) continue;
    const sharesBase = (await baseOf(context, carrier)) === (await baseOf(context, task));
    if (sharesBase && (await holdsOthers(carrier, carrier.pr.commit))) return carrier;
  }
  return undefined;
}

/** Whether the commit `base` holds a task's change, however it got there. */
export async function holdsTask(context: Context, base: string, earlier: Task, tasks: Task[]): Promise<boolean> {
  if (earlier.state === 'done' && !earlier.branch) return true;
  if (isUnfinished(earlier) && pendingSubtasks(earlier).length > 0) return false;
  // A young branch is in the base only because it holds nothing yet.
  if (!earlier.head || earlier.head === earlier.baseCommit) return false;
  const { root } = context.place;
  const mergeCommit = earlier.pr?.merged?.commit;
  if (mergeCommit && (await isAncestor(root, mergeCommit, base))) return true;
  // One that was merged into the branch that it was stacked on lands with that branch.
  const under = tasks.find(({ id }) => id === earlier.stackedOn);
  if (mergeCommit && under?.pr?.merged && (await isAncestor(root, mergeCommit, under.pr.merged.head)))
    return holdsTask(context, base, under, tasks);
  const pushed = earlier.pr?.url ? [`refs/remotes/origin/${earlier.pr.branch}`] : [];
  // A person may have added commits, or deleted the branch after merging it.
  for (const name of [earlier.head, `refs/heads/${earlier.branch}`, ...pushed]) {
    const tip = await resolveCommit(root, name);
    if (tip && (await holdsChange(root, base, tip))) return true;
  }
  // Git has pruned the commits of a branch that was finished and deleted long ago.
  return earlier.state === 'done' && !(await resolveCommit(root, earlier.head));
}
