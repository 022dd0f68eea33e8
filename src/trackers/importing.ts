import type { Board, Task } from '../core/schema.ts';
import { isSubtask, isUnfinished } from '../core/task.ts';
import { waitsFinder } from '../core/waiting.ts';
import type { Place } from '../store/locate.ts';
import { lastTaskNumber, reserveTaskIds } from '../store/numbering.ts';
import { readBoard } from '../store/read.ts';
import { updateBoard } from '../store/write.ts';
import type { Tracker } from './entry.ts';
import { type Note, Notes } from './notes.ts';
import { type Outcome, type Plan, type Setting, withChanges } from './plan.ts';
import { planEntries } from './plan-entries.ts';
import { planExport } from './plan-export.ts';
import { readSource, type Source } from './source.ts';

export interface ImportOptions {
  dryRun?: boolean;
  project?: string;
}

export interface Report extends Record<Outcome, number> {
  format: Tracker;
  dryRun: boolean;
  tasks: number;
  subtasks: number;
  finished: number;
  dependencies: number;
  notes: Note[];
  fieldsLeftOut: Record<string, number>;
}

/** Reads the whole source, plans against the board as it stands under the lock, and writes once. */
export async function importTasks(
  place: Place,
  path: string,
  { dryRun = false, project }: ImportOptions,
): Promise<Report> {
  const notes = new Notes();
  const source = await readSource(path, notes);
  let plan!: Plan;
  const change = ({ tasks }: Board): Task[] => {
    const now = new Date().toISOString();
    plan = planImport(source, { tasks, lastNumber: lastTaskNumber(place, tasks), now, project, notes });
    if (!dryRun && plan.changed.length > 0) reserveTaskIds(place, plan.changed);
    return plan.changed;
  };
  if (dryRun) change(await readBoard(place));
  else await updateBoard(place, change, { keepTimes: true });
  return { format: source.tracker, dryRun, ...count(plan), notes: notes.list(), fieldsLeftOut: notes.fieldsLeftOut };
}

export function planImport(source: Source, setting: Setting): Plan {
  const plan =
    'tasks' in source ? planExport(source.tasks, setting) : planEntries(source.tracker, source.entries, setting);
  if (plan.changed.length > 0) noteOddities(plan.changed, setting);
  return plan;
}

/** What two levels cannot say as the source said it. */
function noteOddities(changed: Task[], { tasks, notes }: Setting): void {
  const waitsOf = changed.some(({ subtasks }) => subtasks.length > 0) ? waitsFinder(withChanges(tasks, changed)) : null;
  for (const task of changed) {
    if (task.state === 'todo') {
      for (const item of waitsOf?.(task).waived ?? []) notes.add('waived', `${task.id} does not wait for ${item.id}`);
    } else if (task.state === 'done') {
      for (const { id, title } of task.subtasks.filter(isUnfinished)) notes.add('openUnderFinished', `${id}: ${title}`);
    }
  }
}

function count({ items }: Plan): Pick<Report, Outcome | 'tasks' | 'subtasks' | 'finished' | 'dependencies'> {
  const counts = { tasks: 0, subtasks: 0, finished: 0, dependencies: 0, added: 0, updated: 0, unchanged: 0, kept: 0 };
  for (const { item, outcome } of items) {
    counts[outcome]++;
    counts[isSubtask(item) ? 'subtasks' : 'tasks']++;
    if (item.state === 'done') counts.finished++;
    counts.dependencies += item.after?.length ?? 0;
  }
  return counts;
}
