import { type Feature, mirror, originIn } from './mirror.ts';
import { halt, leave } from './moves.ts';
import type { Item, Subtask, Task } from './schema.ts';
import { byUrgency, findItem, isSubtask, pendingSubtasks } from './task.ts';
import { currentStage } from './workflows.ts';

export type Told = NonNullable<Item['told']>;

/** What came of one exchange with Beads. The keys are ids of items. */
export interface Exchange {
  feature: Feature;
  told: Record<string, Told>;
  /** The ids that bugs were given. */
  filed: Record<string, string>;
  /** The subtask to start. */
  next?: string;
}

/** The id of the feature that the task is kept in step with. A task that was merely imported has none. */
export function trackedFeature(task: Task): string | undefined {
  return task.told && task.origin?.id;
}

/** Beads has something to be told, or has a say in what starts next. */
export function isExchangeDue(task: Task): boolean {
  if (!trackedFeature(task)) return false;
  const isBehind = (item: Item): boolean => untoldStatus(task, item) !== undefined && item.told !== 'closing';
  return unfiledBugs(task).length > 0 || [task, ...task.subtasks].some(isBehind) || awaitsChoice(task);
}

/** The status that the item's issue should have, where that is not what Beads was last told. */
export function untoldStatus(task: Task, item: Item): Exclude<Told, 'closing'> | undefined {
  const status = item.origin && statusOf(task, item);
  return status === (item.told ?? 'open') ? undefined : status;
}

export function unfiledBugs(task: Task): Subtask[] {
  return task.subtasks.filter(({ bugIn, origin }) => bugIn && !origin);
}

export function awaitsChoice(task: Task): boolean {
  const pending = pendingSubtasks(task);
  const isBetweenSubtasks = pending.length > 0 && pending.every(({ state }) => state === 'todo');
  return Boolean(currentStage(task)?.splits) && !task.stop && isBetweenSubtasks;
}

/** The most urgent subtask that nothing holds back. Beads' order settles ties, as it has more levels than we do. */
export function chooseSubtask(task: Task, feature: Feature, held: Set<string>): Subtask | undefined {
  const pending = pendingSubtasks(task);
  const ranks = new Map(feature.descendants.map(({ id }, rank) => [id, rank]));
  const rank = ({ origin }: Subtask): number => ranks.get(origin?.id ?? '') ?? ranks.size;
  return pending
    .filter(({ origin, after }) => (origin ? !held.has(origin.id) : !pending.some(({ id }) => after.includes(id))))
    .sort((a, b) => byUrgency(a, b) || rank(a) - rank(b))[0];
}

/** Works on a draft, like the moves. */
export function recordExchange(task: Task, { feature, told, filed, next }: Exchange): void {
  for (const [bug, id] of Object.entries(filed)) {
    findItem(task, bug).origin = originIn(task, id);
    if (task.stop) halt(task, { reason: `In Beads, the bug ${bug} is ${id}.` });
  }
  for (const [id, status] of Object.entries(told)) findItem(task, id).told = status;
  mirror(task, feature);
  if (next) leave(task, findItem(task, next));
}

function statusOf(task: Task, item: Item): Exclude<Told, 'closing'> | undefined {
  const isBug = isSubtask(item) && item.bugIn;
  // One that the board did not build was closed in Beads to begin with.
  if (item.state === 'done') return item.head || isBug ? 'closed' : undefined;
  if (item.state === 'human-test') return 'closed';
  // Measuring a finished branch again is no reason to reopen its feature.
  if (item.told === 'closed' && (item.duty || item.state === 'cancelled')) return 'closed';
  return item.state === 'todo' || item.state === 'cancelled' || task.state === 'cancelled' ? 'open' : 'in_progress';
}
