import { move, reject, resume } from '../core/decisions.ts';
import type { Task } from '../core/schema.ts';
import type { State } from '../core/vocabulary.ts';
import { prerequisiteIds } from '../core/waiting.ts';
import type { Place } from '../store/locate.ts';
import { updateTask } from '../store/write.ts';
import type { Context } from './context.ts';

// A person's decisions, from the terminal or the web page. Git and the settings are loaded only where they are needed.

export async function moveTask(place: Place, id: string, target: State, progress: Context['progress']): Promise<Task> {
  const context = async (): Promise<Context> => (await import('./context.ts')).makeContext(place, progress);
  // Most moves need no git, so the first try is made at once, and backs out where git has to be asked first.
  const task = await updateTask(place, id, (before) => {
    const after = move(before, target);
    const needsGit =
      target === 'done' ? before.worktree : before.state === 'todo' && prerequisiteIds(before).length > 0;
    return needsGit ? before : after;
  });
  if (task.state === target) return task;
  if (target === 'done') await (await import('./interrupting.ts')).tidyBeforeDone(await context(), id);
  else await (await import('./prerequisites.ts')).requirePrerequisites(await context(), task);
  return updateTask(place, id, (before) => move(before, target));
}

/** Lifts a stop or a cancellation. Whoever can start an agent then advances the task. */
export function resumeTask(place: Place, id: string, note: string | undefined): Promise<Task> {
  return updateTask(place, id, (task, board) => {
    const cancelled = board
      .current()
      .filter((other) => other.state === 'cancelled' && other.id !== id)
      .flatMap((other) => [other, ...other.subtasks].map((item) => item.id));
    return resume(task, note, cancelled);
  });
}

export function rejectTask(place: Place, id: string, note: string): Promise<Task> {
  return updateTask(place, id, (before) => reject(before, note));
}
