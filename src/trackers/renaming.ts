import { shortRunId } from '../core/ids.ts';
import type { Item, Subtask, Task } from '../core/schema.ts';
import { newCriterion } from '../core/task.ts';

/** The task under its ids on this board. `links` holds what each item comes after, by the old ids. */
export function renamed(task: Task, ids: Map<string, string>, links: Map<string, string[]>): Task {
  const local = (id: string): string => ids.get(id) ?? id;
  const localRun = (run: string): string => `${local(task.id)}.${shortRunId(run)}`;
  const rename = <Kind extends Item>(item: Kind): Kind => ({
    ...item,
    id: local(item.id),
    after: item.after && links.get(item.id)?.map(local),
  });
  return {
    ...rename(task),
    origin: task.origin ?? (local(task.id) === task.id ? undefined : { tracker: 'constellation', id: task.id }),
    subtasks: task.subtasks.map((subtask) => ({ ...rename(subtask), bugIn: subtask.bugIn && local(subtask.bugIn) })),
    runs: task.runs.map((run) => ({ ...run, id: localRun(run.id), item: local(run.item) })),
    plan: task.plan && localRun(task.plan),
  };
}

/**
 * Lets go of a branch and worktree whose names belong to another task here. A finished task keeps its record.
 * Any other starts again, with all that a person gave it, its criteria and its history.
 */
export function withoutWork(task: Task): Task {
  const notes = [...(task.notes ?? []), `On another board this reached ${task.state}, on the branch ${task.branch}.`];
  const unbranched = { branch: null, worktree: undefined };
  if (task.state === 'done')
    return { ...task, ...unbranched, notes, subtasks: task.subtasks.map((subtask) => ({ ...subtask, ...unbranched })) };
  const { priority, workflow, createdAt, updatedAt, issue, after, base, noTests, lastSubtask } = task;
  return {
    ...unstarted(task),
    ...{ priority, workflow, createdAt, updatedAt, issue, after, base, noTests, lastSubtask, notes },
    cancelledIn: task.cancelledIn && 'todo',
    criteria: task.criteria.map(({ id, text, kind, given }) => ({ ...newCriterion(id, text, kind), given })),
    subtasks: task.subtasks.map(restarted),
    runs: task.runs.map((run) => ({ ...run, status: 'settled' })),
  };
}

function restarted(subtask: Subtask): Subtask {
  if (!subtask.branch && subtask.state !== 'developing') return subtask;
  const { files, criteria, after, given, priority } = subtask;
  return { ...unstarted(subtask), files, criteria, after, given, priority };
}

function unstarted({
  id,
  title,
  description,
  state,
  origin,
  imported,
}: Item): Pick<Item, 'id' | 'title' | 'description' | 'state' | 'branch' | 'origin' | 'imported'> {
  return { id, title, description, state: state === 'cancelled' ? state : 'todo', branch: null, origin, imported };
}
