import { subtasksOverlap } from './claims.ts';
import type { Subtask, Task } from './schema.ts';
import { byUrgency, pendingSubtasks } from './task.ts';

/** The subtasks that are under way or may start now. */
export function workableSubtasks(task: Task): Subtask[] {
  const queue = inDependencyOrder(pendingSubtasks(task).sort(byUrgency), (subtask, other) =>
    subtask.after.includes(other.id),
  );
  return queue.filter((subtask, position) => {
    if (subtask.state !== 'todo') return true;
    const ahead = queue.filter((other, index) => index < position || other.state !== 'todo');
    return !ahead.some(
      (other) => subtask.after.includes(other.id) || other.branch === task.branch || subtasksOverlap(subtask, other),
    );
  });
}

/** Keeps the given order as far as it can. Entries in a cycle, or behind one, are left out. */
export function inDependencyOrder<Entry>(entries: Entry[], waitsFor: (entry: Entry, other: Entry) => boolean): Entry[] {
  const waiting = [...entries];
  const ordered: Entry[] = [];
  for (;;) {
    const next = waiting.findIndex((entry) => !waiting.some((other) => waitsFor(entry, other)));
    if (next < 0) return ordered;
    ordered.push(...waiting.splice(next, 1));
  }
}
