import type { Item, Task } from '../core/schema.ts';
import { criteriaOf, isSubtask } from '../core/task.ts';
import type { Answer } from './call.ts';

/** The item as JSON, or else one line that says what happened to it. */
export function itemAnswer(task: Task, item: Item, text: string): Answer {
  return { data: itemData(task, item), text: () => text };
}

/** A subtask has the same fields as a task, so that one reader serves for both. */
export function itemData(task: Task, item: Item): object {
  if (!isSubtask(item)) return task;
  const criteria = criteriaOf(task, item);
  return { ...item, parent: task.id, priority: item.priority ?? task.priority, criteria, subtasks: [] };
}
