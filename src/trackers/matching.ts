import type { Item, Origin, Task } from '../core/schema.ts';
import { placeItems } from '../core/waiting.ts';
import { chooseProject, FIRST_PROJECT, knownProjects, likenessOf, makeOrigin } from './projects.ts';

/** Pairs each exported task with the task on the board that is the same one, if any. Equal ids prove nothing. */
export function matchTasks(exported: Task[], tasks: Task[]): Map<Task, Task | undefined> {
  const unmatched = new Map(tasks.map((task) => [identity(task), task]));
  return new Map(
    withLocalProjects(exported, tasks).map((task) => {
      const existing = unmatched.get(identity(task));
      unmatched.delete(identity(task));
      return [task, existing];
    }),
  );
}

/** A task that was made on a board is known by its first id and the moment of its making, on every board it reaches. */
function identity({ id, origin, createdAt }: Task): string {
  if (!origin || origin.tracker === 'constellation') return `${origin?.id ?? id} ${createdAt}`;
  return `${projectKey(origin)} ${origin.id}`;
}

/** Each board numbers the projects that it has imported by itself, so the export's are recognised anew. */
function withLocalProjects(exported: Task[], tasks: Task[]): Task[] {
  if (tasks.length === 0) return exported;
  const [ours, theirs] = [[...placeItems(tasks).values()], [...placeItems(exported).values()]];
  const names = new Map<string, string>();
  for (const tracker of ['beads', 'taskmaster', 'backlog'] as const) {
    const projects = knownProjects(ours, tracker);
    const taken = new Set<string>();
    for (const [project, items] of projects.size > 0 ? knownProjects(theirs, tracker) : []) {
      const likenesses = [...items].map(([id, placed]) => likenessOf(id, placed));
      const name = chooseProject(projects, likenesses, taken);
      taken.add(name);
      names.set(projectKey({ tracker, project }), name);
    }
  }
  const local = <Kind extends Item>(item: Kind): Kind => {
    const name = item.origin && names.get(projectKey(item.origin));
    return item.origin && name ? { ...item, origin: makeOrigin(item.origin.tracker, item.origin.id, name) } : item;
  };
  return exported.map((task) => ({ ...local(task), subtasks: task.subtasks.map(local) }));
}

function projectKey({ tracker, project = FIRST_PROJECT }: Omit<Origin, 'id'>): string {
  return JSON.stringify([tracker, project]);
}
