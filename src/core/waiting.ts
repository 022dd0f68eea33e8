import { cycleFinder, pointsForward, ranks } from './graph.ts';
import type { Item, Task } from './schema.ts';
import { isUnfinished } from './task.ts';

/** An item with the task that it is, or belongs to. */
export interface Placed {
  task: Task;
  item: Item;
}

export interface Waits {
  /** The tasks whose change has to be in the base first. */
  awaited: Task[];
  /** What the task does not wait for after all, because that would be for ever. */
  waived: Item[];
}

/**
 * Gives what a task comes after. A subtask's change reaches the base only with its whole task, so two tasks can wait
 * for each other although no two items do. One of them then goes first; once it has begun, the others wait for it.
 */
export function waitsFinder(tasks: Task[]): (task: Task) => Waits {
  const placed = placeItems(tasks);
  const lookUp = (ids: string[]): Placed[] => ids.flatMap((id) => placed.get(id) ?? []);
  const unstarted = (ids: string[]): string[] =>
    lookUp(ids).flatMap((earlier) => (isUnstarted(earlier) ? [earlier.task.id] : []));
  const waiting = tasks.filter((task) => task.state === 'todo' && prerequisiteIds(task).length > 0);
  const edges = new Map(waiting.map((task) => [task.id, unstarted(prerequisiteIds(task))]));
  const allEdges = (id: string): string[] => edges.get(id) ?? [];
  const onOneCycle = cycleFinder(edges.keys(), allEdges);
  // What a task itself comes after outweighs what only one of its subtasks does.
  const order = ranks(ranks(edges.keys(), allEdges).keys(), (id) => unstarted(placed.get(id)?.task.after ?? []));
  return (task) => {
    const awaited = new Set<Task>();
    const waived: Item[] = [];
    for (const earlier of lookUp(prerequisiteIds(task))) {
      const other = earlier.task.id;
      const isDeadlock = isUnstarted(earlier) && onOneCycle(task.id, other) && pointsForward(order, task.id, other);
      if (isDeadlock) waived.push(earlier.item);
      else if (earlier.item === earlier.task || needsItsTask(earlier.item)) awaited.add(earlier.task);
    }
    return { awaited: [...awaited], waived };
  };
}

/** The items outside a task that it, or one of its unfinished subtasks, comes after. */
export function prerequisiteIds(task: Task): string[] {
  const ids = [task, ...task.subtasks.filter(isUnfinished)].flatMap(({ after }) => after ?? []);
  return [...new Set(ids)].filter((id) => id !== task.id && !id.startsWith(`${task.id}-`));
}

/** Whether the task waits for the other, or for work on one of the other's subtasks. */
export function comesAfter(task: Task, other: Task): boolean {
  return prerequisiteIds(task).some(
    (id) => id === other.id || other.subtasks.some((subtask) => subtask.id === id && needsItsTask(subtask)),
  );
}

/** False for a subtask that was finished elsewhere, or dropped: nothing of it is to reach the base. */
function needsItsTask(subtask: Item): boolean {
  return isUnfinished(subtask) || (subtask.state === 'done' && Boolean(subtask.branch));
}

export function placeItems(tasks: Task[]): Map<string, Placed> {
  const placed = new Map<string, Placed>();
  for (const task of tasks) for (const item of [task, ...task.subtasks]) placed.set(item.id, { task, item });
  return placed;
}

function isUnstarted({ task, item }: Placed): boolean {
  return task.state === 'todo' && isUnfinished(item);
}
