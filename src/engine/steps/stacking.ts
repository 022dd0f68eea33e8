import type { Task } from '../../core/schema.ts';
import { baseTip } from '../../git/base.ts';
import { fetchedTip } from '../../git/fetching.ts';
import { findGitHubRemote } from '../../git/remote.ts';
import { readCurrentTasks } from '../../store/read.ts';
import { baseOf, type Context } from '../context.ts';
import { holdsTask } from '../prerequisites.ts';

/** What a task's branch is cut from, measured against and proposed to. */
export interface Footing {
  name: string;
  commit: string;
  /** The prerequisite whose branch it is, unless it is the base. */
  stackedOn?: string;
}

/** The base or, for a stacked task, its prerequisite's branch until that has landed. */
export async function footingOf(context: Context, task: Task): Promise<Footing> {
  const tasks = task.stackedOn ? await readCurrentTasks(context.place, task.id) : [];
  const under = tasks.find(({ id }) => id === task.stackedOn);
  if (!under?.pr) return baseFooting(context, task);
  const below = await footingOf(context, under);
  // Whoever resumed the task after its prerequisite was cancelled chose to go on without that.
  if (!task.after?.includes(under.id) || (await holdsTask(context, below.commit, under, tasks))) return below;
  // The commit that was published: the branch itself may hold half of a rework.
  return { name: under.pr.branch, commit: under.pr.commit, stackedOn: under.id };
}

/** Once there is a pull request, GitHub's copy of the base is the one that it has to fit. */
async function baseFooting(context: Context, task: Task): Promise<Footing> {
  const { root } = context.place;
  const name = await baseOf(context, task);
  const remote = task.pr?.url ? await findGitHubRemote(root) : null;
  return { name, commit: (remote && (await fetchedTip(root, remote.name, name))) ?? (await baseTip(root, name)) };
}
