import { criterionId } from '../core/ids.ts';
import type { Criterion, Item, Task } from '../core/schema.ts';
import { isSubtask, newCriterion } from '../core/task.ts';
import { type Placed, placeItems } from '../core/waiting.ts';
import type { Entry, Tracker } from './entry.ts';
import { checksum, FIELDS, type Field, lastSeen } from './fields.ts';
import { linkEntries } from './linking.ts';
import { placeEntries, type Slot } from './placing.ts';
import { isBegun, type Outcome, type Plan, type Setting } from './plan.ts';
import { chooseProject, knownProjects, makeOrigin } from './projects.ts';
import { tidyEntries } from './tidy-entries.ts';

type Wanted = Pick<Entry, Field>;

/** What another tracker's tasks would change on the board. It changes nothing itself. */
export function planEntries(tracker: Tracker, read: Entry[], setting: Setting): Plan {
  const { notes, now } = setting;
  const entries = tidyEntries(read, notes);
  const { project, known } = recognise(tracker, entries, setting);
  const slots = placeEntries(entries, known, (id) => makeOrigin(tracker, id, project), setting);
  const links = linkEntries(slots, known, notes);

  const items: Plan['items'] = [];
  const criteriaOf = once(criteriaTexts);
  const criteriaByTask = new Map<Task, Map<Item, string[]>>();
  for (const slot of slots.values()) {
    const { task, item, entry } = slot;
    const outcome = update(slot, { ...entry, after: links.get(item.id) ?? [] }, () => criteriaOf(task)(item));
    items.push({ item, outcome });
    if (outcome === 'kept') notes.add('begun', `${entry.id} is ${item.id}`);
    if (outcome !== 'added' && outcome !== 'updated') continue;
    if (!slot.isNew || (item !== task && !slots.get(task.origin?.id ?? '')?.isNew)) task.updatedAt = now;
    criteriaByTask.set(task, (criteriaByTask.get(task) ?? new Map()).set(item, entry.criteria));
  }
  for (const [task, criteria] of criteriaByTask) setCriteria(task, criteria);
  for (const [id, { item }] of known) if (!entries.has(id)) notes.add('gone', `${id} is ${item.id}`);
  return { changed: [...criteriaByTask.keys()], items };
}

function recognise(
  tracker: Tracker,
  entries: Map<string, Entry>,
  { tasks, project: named, notes }: Setting,
): { project: string; known: Map<string, Placed> } {
  const projects = knownProjects(placeItems(tasks).values(), tracker);
  const likenesses = (projects.size > 0 ? [...entries.values()] : []).map(({ id, title, description, createdAt }) => ({
    id,
    title: checksum(title),
    description: checksum(description),
    createdAt,
  }));
  const project = named ?? chooseProject(projects, likenesses);
  if (!named && projects.size > 0 && !projects.has(project))
    notes.add('otherProject', `project ${project}, beside ${[...projects.keys()].join(', ')}`);
  return { project, known: projects.get(project) ?? new Map() };
}

/** Takes only the fields that the source has changed since the last import, so that a person's edit here stands. */
function update({ task, item, isNew }: Slot, wanted: Wanted, criteria: () => string[]): Outcome {
  const sums: Record<string, number> = {};
  for (const field of FIELDS) sums[field] = checksum(wanted[field]);
  const seen = (field: Field): number =>
    field === 'criteria' ? (item.imported?.criteria ?? checksum(criteria())) : lastSeen(item, field);
  const changed = isNew ? FIELDS : FIELDS.filter((field) => sums[field] !== seen(field));
  const isNews = isNew || changed.some((field) => field === 'criteria' || sums[field] !== checksum(item[field]));
  if (!isNews) return 'unchanged';
  if (!isNew && isBegun(task)) return 'kept';
  for (const field of changed) {
    if (field === 'state') setState(item, wanted.state);
    else if (field === 'after') item.after = wanted.after.length > 0 || isSubtask(item) ? wanted.after : undefined;
    else if (field === 'priority') item.priority = wanted.priority;
    else if (field !== 'criteria') item[field] = wanted[field];
  }
  item.imported = sums;
  return isNew ? 'added' : 'updated';
}

function setState(item: Item, state: Entry['state']): void {
  item.state = state;
  if (isSubtask(item)) return;
  if (state === 'cancelled') item.cancelledIn = 'todo';
  else if (item.cancelledIn) delete item.cancelledIn;
  if (state === 'done' && item.stop) delete item.stop;
}

/** A task holds its subtasks' criteria too. Nothing refers to their ids before work begins, so all are numbered anew. */
function setCriteria(task: Task, wanted: Map<Item, string[]>): void {
  const current = criteriaTexts(task);
  const criteria: Criterion[] = [];
  for (const item of [task, ...task.subtasks]) {
    const first = criteria.length;
    // What a finished subtask brought about is in the base already, so no test of it could fail there.
    const kind = item !== task && item.state === 'done' ? 'kept' : 'new';
    // Nobody will build a cancelled subtask, so its criteria would fail the task.
    const texts = item !== task && item.state === 'cancelled' ? [] : (wanted.get(item) ?? current(item));
    for (const text of texts)
      criteria.push({ ...newCriterion(criterionId(criteria.length + 1), text, kind), given: true });
    if (isSubtask(item)) item.criteria = criteria.slice(first).map(({ id }) => id);
  }
  task.criteria = criteria;
}

/** Gives the texts of an item's own criteria. */
function criteriaTexts(task: Task): (item: Item) => string[] {
  if (task.criteria.length === 0) return () => [];
  const texts = new Map(task.criteria.map(({ id, text }) => [id, text]));
  const claimed = new Set(task.subtasks.flatMap(({ criteria }) => criteria));
  const own = [...texts.keys()].filter((id) => !claimed.has(id));
  return (item) => (isSubtask(item) ? item.criteria : own).flatMap((id) => texts.get(id) ?? []);
}

function once<Result>(work: (task: Task) => Result): (task: Task) => Result {
  const results = new Map<Task, Result>();
  return (task) => {
    const result = results.get(task) ?? work(task);
    results.set(task, result);
    return result;
  };
}
