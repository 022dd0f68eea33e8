import { type Conflict, findConflicts } from '../core/claims.ts';
import type { Item } from '../core/schema.ts';
import { isUnfinished, pendingSubtasks } from '../core/task.ts';
import type { Place } from '../store/locate.ts';
import { readCurrentTasks } from '../store/read.ts';

/** The files that are claimed twice, by a plan or by the work that the board has collected so far. */
export async function conflictsOn(place: Place): Promise<Conflict[]> {
  const tasks = (await readCurrentTasks(place)).filter(isUnfinished);
  const worked = tasks
    .flatMap((task): Item[] => [task, ...pendingSubtasks(task)])
    .flatMap(({ id, baseCommit: from, head: to }) => (from && to && from !== to ? { id, from, to } : []));
  const paths = worked.length > 0 ? await (await import('../git/diffs.ts')).pathsBetween(place.root, worked) : [];
  return findConflicts(tasks, new Map(worked.map(({ id }, index) => [id, paths[index] ?? []])));
}
