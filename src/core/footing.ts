import { protectTesterWork, remeasure } from './moves.ts';
import type { Task } from './schema.ts';

// Like the moves, these work on a draft that their caller has copied.

/** Where a branch stands after a merge, and what its change is measured against. */
export interface Standing {
  head: string;
  baseCommit: string;
  stackedOn?: string;
}

export function stand(task: Task, { head, baseCommit, stackedOn }: Standing): void {
  Object.assign(task, { head, baseCommit, stackedOn });
  // Its prerequisite was merged into the branch of another task, which it now depends on.
  if (stackedOn && !task.after?.includes(stackedOn)) task.after = [...(task.after ?? []), stackedOn];
}

/**
 * Returns a finished branch that has moved to its last checks, which call the reviewer back where more than tests
 * changed. A clean merge of the base adds nothing to the task's own change, so the approval moves along with it.
 */
export function measureAgain(task: Task, standing: Standing, onlyBaseMerged: boolean): void {
  remeasure(task, standing.head);
  stand(task, standing);
  // The tests as they are now are the ones to guard, since a person may change the tester's.
  protectTesterWork(task);
  if (onlyBaseMerged && task.approval) task.approval.commit = standing.head;
}
