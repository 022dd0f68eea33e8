import { isDeepStrictEqual } from 'node:util';
import { subtaskId, taskId, taskNumber } from '../core/ids.ts';
import type { Item, Subtask, Task } from '../core/schema.ts';
import { isUnfinished } from '../core/task.ts';
import { placeItems } from '../core/waiting.ts';
import { cutCycles } from './linking.ts';
import { matchTasks } from './matching.ts';
import type { Notes } from './notes.ts';
import { isBegun, type Outcome, type Plan, type Setting } from './plan.ts';
import { renamed, withoutWork } from './renaming.ts';

/** What our own export would change on the board. A task arrives exactly as it is, unless its id has been used here. */
export function planExport(exported: Task[], setting: Setting): Plan {
  const { notes } = setting;
  const matches = matchTasks(exported, setting.tasks);
  const ids = chooseIds(matches, setting.lastNumber);
  const after = checkedLinks(exported, notes);
  const claimed = new Set(setting.tasks.flatMap(claims));
  const plan: Plan = { changed: [], items: [] };
  for (const [incoming, existing] of matches) {
    let task = renamed(incoming, ids, after);
    const isDisplaced = task.id !== incoming.id || (!existing && claims(task).some((name) => claimed.has(name)));
    if (isDisplaced && task.branch) task = withoutWork(task);
    if (existing) task = joined(task, existing);
    const outcome = existing ? compare(task, existing, notes) : 'added';
    for (const item of [task, ...task.subtasks]) plan.items.push({ item, outcome });
    if (outcome !== 'added' && outcome !== 'updated') continue;
    plan.changed.push(task);
    if (!existing && task.id !== incoming.id) notes.add('renumbered', `${incoming.id} is ${task.id}`);
    if (incoming.branch && isUnfinished(incoming))
      notes.add(isDisplaced ? 'workLeftBehind' : 'workElsewhere', `${task.id}: ${incoming.branch}`);
  }
  return plan;
}

/** The id on this board of each exported task and subtask. */
function chooseIds(matches: Map<Task, Task | undefined>, lastNumber: number): Map<string, string> {
  const ids = new Map<string, string>();
  let number = [...matches.keys()].reduce((highest, { id }) => Math.max(highest, taskNumber(id)), lastNumber);
  for (const [task, existing] of matches) {
    const id = existing?.id ?? (taskNumber(task.id) > lastNumber ? task.id : taskId(++number));
    ids.set(task.id, id);
    const twins = new Map<string, Subtask[]>();
    for (const twin of existing?.subtasks ?? [])
      twins.set(subtaskKey(twin), [...(twins.get(subtaskKey(twin)) ?? []), twin]);
    let last = existing?.lastSubtask ?? existing?.subtasks.length ?? 0;
    for (const subtask of task.subtasks) {
      const own = id + subtask.id.slice(task.id.length);
      ids.set(subtask.id, existing ? (twins.get(subtaskKey(subtask))?.shift()?.id ?? subtaskId(id, ++last)) : own);
    }
  }
  return ids;
}

/** A subtask that came from no tracker is known by its title, as when a plan is redone. */
function subtaskKey({ origin, title }: Subtask): string {
  return origin ? `${origin.tracker}:${origin.id}` : title;
}

/** An id that is not in the export would name some other task here. */
function checkedLinks(exported: Task[], notes: Notes): Map<string, string[]> {
  const placed = placeItems(exported);
  const links = new Map<string, string[]>();
  for (const [id, { item }] of placed) {
    for (const other of item.after ?? [])
      if (!placed.has(other)) notes.add('danglingDependency', `${id} after ${other}`);
    links.set(id, item.after?.filter((other) => placed.has(other)) ?? []);
  }
  cutCycles(links, (from, to) => notes.add('cycle', `${from} after ${to}`));
  return links;
}

function claims(task: Task): string[] {
  return [task, ...task.subtasks]
    .flatMap(({ branch, worktree }: Item) => [branch, worktree])
    .filter((name) => typeof name === 'string');
}

/** Subtasks that only this board has are kept. */
function joined(task: Task, existing: Task): Task {
  const incoming = new Set(task.subtasks.map(({ id }) => id));
  const subtasks = [...task.subtasks, ...existing.subtasks.filter(({ id }) => !incoming.has(id))];
  const last = subtasks.reduce(
    (highest, { id }) => Math.max(highest, Number(id.slice(task.id.length + 1))),
    existing.lastSubtask ?? 0,
  );
  return { ...task, origin: existing.origin, subtasks, lastSubtask: last || task.lastSubtask };
}

function compare(task: Task, existing: Task, notes: Notes): Outcome {
  if (isDeepStrictEqual(asStored(task), asStored(existing))) return 'unchanged';
  const reason = isBegun(existing) ? 'begun' : existing.updatedAt > task.updatedAt ? 'newerHere' : null;
  if (reason) notes.add(reason, existing.id);
  return reason ? 'kept' : 'updated';
}

/** Without the keys that are undefined, and the counter that an older task lacks. */
function asStored(task: Task): unknown {
  return JSON.parse(JSON.stringify({ ...task, lastSubtask: undefined }));
}
