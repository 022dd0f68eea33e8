import { addSubtask } from '../core/decisions.ts';
import { parseId } from '../core/ids.ts';
import type { Board, Task } from '../core/schema.ts';
import { findItem, newTask, type TaskDraft } from '../core/task.ts';
import type { BoardLines } from '../store/lines.ts';
import type { Place } from '../store/locate.ts';
import { takeTaskId } from '../store/numbering.ts';
import { updateBoard, updateTask } from '../store/write.ts';
import { InputError } from '../system/errors.ts';

/** Adds a task to `todo`. An issue gives one task only, so that may be one that was made before. */
export async function createTask(place: Place, draft: TaskDraft): Promise<{ task: Task; isNew: boolean }> {
  if (draft.workflow === 'quick' && draft.criteria.length === 0) {
    throw new InputError(
      'A quick task has no planner, so it needs its criteria from you.',
      'Add --criterion TEXT, once for each.',
    );
  }
  const base = draft.base && (await (await import('../git/base.ts')).lastingName(place.root, draft.base));
  let task!: Task;
  const written = await updateBoard(place, (board) => {
    const earlier = draft.issue && madeFromIssue(board, draft.issue.number);
    if (earlier) {
      task = earlier;
      return [];
    }
    const after = draft.after?.map((id) => prerequisite(board, id));
    task = newTask(takeTaskId(place, board), { ...draft, after, base }, new Date().toISOString());
    return [task];
  });
  return { task, isNew: written.length > 0 };
}

/** Returns the parent, whose last subtask is the new one. */
export function createSubtask(
  place: Place,
  parent: string,
  text: Pick<Task, 'title' | 'description' | 'priority'>,
  after: string[],
): Promise<Task> {
  return updateTask(place, parent, (before) => {
    const siblings = after.map((id) => findItem(before, parseId(id).item).id);
    if (siblings.includes(parent))
      throw new InputError('A subtask cannot come after its own task.', 'Name subtasks with --after.');
    return addSubtask(before, { ...text, after: siblings });
  });
}

export function madeFromIssue(board: Board, number: number): Task | undefined {
  return board.tasks.find(({ issue }) => issue?.number === number);
}

function prerequisite(board: BoardLines, id: string): string {
  if (board.find(id).state === 'cancelled')
    throw new InputError(`${id} is cancelled, so nothing can come after it.`, 'Resume it first, or leave it out.');
  return id;
}
