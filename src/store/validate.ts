import { isBoardId } from '../core/ids.ts';
import { boardSchema } from '../core/schema.ts';

/** What is wrong with a board that someone else has written or edited, or null. */
export function boardFault(data: unknown): string | null {
  const { data: board, error } = boardSchema.safeParse(data);
  if (!board) return `${error.issues[0]?.path.join('.') || 'at the top'}: ${error.issues[0]?.message}`;
  const seen = new Set<string>();
  for (const task of board.tasks) {
    if (!isBoardId(task.id)) return `the id ${task.id} has too many digits`;
    for (const { id } of [task, ...task.subtasks, ...task.runs]) {
      if (seen.has(id)) return `the id ${id} is used twice`;
      seen.add(id);
    }
    const stray = task.runs.find((run) => run.status !== 'settled' && !seen.has(run.item));
    if (stray) return `the run ${stray.id} belongs to ${stray.item}, which does not exist`;
  }
  return null;
}
