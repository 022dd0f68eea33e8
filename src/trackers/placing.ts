import { pointsForward, ranks } from '../core/graph.ts';
import { taskId } from '../core/ids.ts';
import type { Origin, Task } from '../core/schema.ts';
import { newSubtask, newTask } from '../core/task.ts';
import type { Placed } from '../core/waiting.ts';
import type { Entry } from './entry.ts';
import type { Notes } from './notes.ts';
import { isBegun, type Setting } from './plan.ts';

/** An entry with its item on the board. Task and item are copies, which the plan may change. */
export interface Slot extends Placed {
  entry: Entry;
  isNew: boolean;
  parent?: Slot;
}

/** Finds or makes the item of each entry, parents first. An item that has an id keeps it, and so stays where it is. */
export function placeEntries(
  entries: Map<string, Entry>,
  known: Map<string, Placed>,
  originOf: (id: string) => Origin,
  { lastNumber, now, notes }: Setting,
): Map<string, Slot> {
  const parents = new Map<string, string[]>();
  for (const entry of entries.values()) {
    parents.set(
      entry.id,
      firstParent(entry, (id) => entries.has(id) || known.has(id), notes),
    );
  }
  const order = ranks(entries.keys(), (id) => parents.get(id) ?? []);
  const copyOf = copier();
  const slots = new Map<string, Slot>();
  const finished = (task: Task): boolean => (entries.get(task.origin?.id ?? '')?.state ?? task.state) === 'done';
  let number = lastNumber;
  for (const id of order.keys()) {
    const entry = entries.get(id);
    if (!entry) continue;
    const [named] = parents.get(id) ?? [];
    const parentId = named !== undefined && pointsForward(order, id, named) ? undefined : named;
    if (named !== parentId) notes.add('parentCycle', `${id} under ${named}`);
    const parent = parentId === undefined ? undefined : slots.get(parentId);
    const found = copyOf(known.get(id));
    const root = parentId === undefined ? undefined : (parent ?? copyOf(known.get(parentId)))?.task;
    // Under a finished task nobody would ever work on it.
    const isStranded = root && entry.state === 'todo' && finished(root) && (!found || found.item === found.task);
    if (isStranded) notes.add('outlivesParent', `${id} under ${parentId}`);
    const home = isStranded ? undefined : root;
    const { task, item } =
      found ?? (home && !isBegun(home) ? addSubtask(home, entry) : addTask(taskId(++number), entry, now));
    if (!found) item.origin = originOf(id);
    if (home ? task !== home || item === task : item !== task) notes.add('notMoved', `${id} is ${item.id}`);
    slots.set(id, { task, item, entry, isNew: !found, parent: isStranded ? undefined : parent });
  }
  return slots;
}

function firstParent(entry: Entry, exists: (id: string) => boolean, notes: Notes): string[] {
  const first = entry.parents.find(exists);
  for (const id of entry.parents) {
    if (id !== first) notes.add(exists(id) ? 'extraParent' : 'danglingParent', `${entry.id} under ${id}`);
  }
  return first === undefined ? [] : [first];
}

/** Copies each task once, however many of its items are asked for. */
function copier(): (placed: Placed | undefined) => Placed | undefined {
  const copies = new Map<string, Placed>();
  return (placed) => {
    if (placed && !copies.has(placed.item.id)) {
      const task = { ...placed.task, subtasks: placed.task.subtasks.map((subtask) => ({ ...subtask })) };
      for (const item of [task, ...task.subtasks]) copies.set(item.id, { task, item });
    }
    return placed && copies.get(placed.item.id);
  };
}

function addTask(id: string, { title, description, priority, createdAt, updatedAt }: Entry, now: string): Placed {
  const task = newTask(
    id,
    { title, description, priority, workflow: 'pipeline', criteria: [] },
    createdAt ?? updatedAt ?? now,
  );
  task.updatedAt = updatedAt ?? task.createdAt;
  return { task, item: task };
}

function addSubtask(task: Task, entry: Entry): Placed {
  const item = newSubtask(task, entry.title);
  item.given = true;
  task.subtasks.push(item);
  return { task, item };
}
