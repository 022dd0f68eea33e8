import type { Item, Task } from '../core/schema.ts';
import type { Notes } from './notes.ts';

/** What a plan is made from, beside the source. */
export interface Setting {
  tasks: Task[];
  /** New ids count on from here. */
  lastNumber: number;
  now: string;
  /** The project that a person says the source belongs to. */
  project?: string;
  notes: Notes;
}

/** `kept`: it differs from the source, and the board's version stands. */
export type Outcome = 'added' | 'updated' | 'unchanged' | 'kept';

export interface Plan {
  /** The tasks to add or replace. */
  changed: Task[];
  /** One for each task and subtask of the source. */
  items: { item: Item; outcome: Outcome }[];
}

/** No import touches such a task, or any of its subtasks. */
export function isBegun(task: Task): boolean {
  return Boolean(task.branch) || !['todo', 'done'].includes(task.cancelledIn ?? task.state);
}

/** Changed tasks keep their places, and new ones go last. */
export function withChanges(tasks: Task[], changed: Task[]): Task[] {
  return [...new Map([...tasks, ...changed].map((task) => [task.id, task])).values()];
}
