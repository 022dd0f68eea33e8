import type { ParsedId } from './ids.ts';
import type { Board } from './schema.ts';

/** The task or subtask that mirrors a Beads issue. Of several, the one in the newest mission. */
export function findByBeadsId({ tasks }: Board, id: string): ParsedId | undefined {
  const found = tasks.flatMap((task) =>
    [task, ...task.subtasks]
      .filter(({ origin }) => origin?.tracker === 'beads' && origin.id === id)
      .map((item) => ({ task, item })),
  );
  const best = found.findLast(({ task }) => task.told) ?? found.at(-1);
  return best && { task: best.task.id, item: best.item.id };
}
