import type { Origin } from '../core/schema.ts';
import type { Placed } from '../core/waiting.ts';
import type { Tracker } from './entry.ts';
import { checksum, lastSeen } from './fields.ts';

/** A task of a source, as far as it helps to tell whether the board has seen it. */
export interface Likeness {
  id: string;
  title: number;
  description: number;
  createdAt?: string;
}

/** `--project` takes this name for the project that has none. */
export const FIRST_PROJECT = '1';

/** The board's items from one tracker, by project and by their id there. */
export function knownProjects(placed: Iterable<Placed>, tracker: Tracker): Map<string, Map<string, Placed>> {
  const projects = new Map<string, Map<string, Placed>>();
  for (const known of placed) {
    const { origin } = known.item;
    if (origin?.tracker !== tracker) continue;
    const name = origin.project ?? FIRST_PROJECT;
    projects.set(name, (projects.get(name) ?? new Map()).set(origin.id, known));
  }
  return projects;
}

/**
 * Ids such as `1` recur in every project, and a path says nothing once a file is copied. So a source belongs to the
 * project in which most tasks with its ids are recognised, and to a new one where under half of them are.
 */
export function chooseProject(
  projects: Map<string, Map<string, Placed>>,
  tasks: Likeness[],
  taken = new Set<string>(),
): string {
  const fitting = [...projects].flatMap(([name, items]) => {
    if (taken.has(name)) return [];
    let [shared, alike] = [0, 0];
    for (const task of tasks) {
      const known = items.get(task.id);
      if (known) shared++;
      if (known && isAlike(task, known, tasks.length === 1 && items.size === 1)) alike++;
    }
    return alike * 2 >= shared ? [{ name, alike }] : [];
  });
  let number = 1;
  while (projects.has(String(number)) || taken.has(String(number))) number++;
  return fitting.sort((a, b) => b.alike - a.alike)[0]?.name ?? String(number);
}

export function makeOrigin(tracker: Tracker, id: string, project: string): Origin {
  return project === FIRST_PROJECT ? { tracker, id } : { tracker, id, project };
}

export function likenessOf(id: string, { task: { createdAt }, item }: Placed): Likeness {
  return { id, title: lastSeen(item, 'title'), description: lastSeen(item, 'description'), createdAt };
}

/** A lone task gives nothing to go by once it is reworded, so its id decides, unless its dates differ. */
function isAlike(task: Likeness, known: Placed, isLone: boolean): boolean {
  if (task.title === lastSeen(known.item, 'title')) return true;
  if (task.description !== checksum('') && task.description === lastSeen(known.item, 'description')) return true;
  if (!task.createdAt) return isLone;
  // Two projects may well have begun on the same day, but not in the same minute.
  return task.createdAt === known.task.createdAt && (isLone || !task.createdAt.endsWith('T00:00:00.000Z'));
}
