import type { Item, Task } from './schema.ts';
import { isUnfinished, newSubtask } from './task.ts';

/** Files a bug under the task for an item that escalated, unless one is still open. Returns its id. */
export function fileBug(task: Task, item: Item, description: string): string {
  const open = task.subtasks.find((subtask) => subtask.bugIn === item.id && isUnfinished(subtask));
  if (open) return open.id;
  const bug = { ...newSubtask(task, `Bug: ${item.title}`), description, bugIn: item.id, priority: 'critical' as const };
  task.subtasks.push(bug);
  return bug.id;
}

/** The item has passed its review after all. */
export function closeBugs(task: Task, item: Item): void {
  for (const subtask of task.subtasks) if (subtask.bugIn === item.id) subtask.state = 'done';
}
