import { Blocked, InputError } from '../system/errors.ts';
import type { Task } from './schema.ts';
import { pendingSubtasks } from './task.ts';

/** Makes a task that has not begun, and whose subtasks exist, a mission. */
export function asMission(before: Task): Task {
  const { id, state, workflow } = before;
  if (state !== 'todo') {
    if (workflow === 'mission') return before;
    throw new Blocked(
      `${id} has already begun in the workflow ${workflow}.`,
      `Go on with \`constellation pipeline ${id} --exec\`.`,
    );
  }
  if (pendingSubtasks(before).length === 0) {
    throw new InputError(
      `${id} has no open subtasks, and a mission works through those.`,
      `Add them with \`constellation create --parent ${id} --title ...\`, or let \`pipeline\` plan the task.`,
    );
  }
  return workflow === 'mission' ? before : { ...before, workflow: 'mission', epoch: (before.epoch ?? 0) + 1 };
}
