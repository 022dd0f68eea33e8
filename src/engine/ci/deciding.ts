import { edit, reject, resume } from '../../core/decisions.ts';
import type { Task } from '../../core/schema.ts';
import { newTask } from '../../core/task.ts';
import { mayWrite } from '../../github/review.ts';
import { takeTaskId } from '../../store/numbering.ts';
import { recordFile } from '../../store/records.ts';
import { updateBoard, updateTask } from '../../store/write.ts';
import { InputError } from '../../system/errors.ts';
import { readOwnJson, writeDurably } from '../../system/files.ts';
import type { Context } from '../context.ts';
import { localTask } from './state.ts';
import { summarizeProblem } from './summary.ts';
import type { Trigger } from './trigger.ts';
import type { Vault } from './vault.ts';

/** Takes the label or the manual run as a person's decision, once: running a job again only goes on. */
export async function applyTrigger(context: Context, vault: Vault, trigger: Trigger): Promise<Task> {
  const { place } = context;
  const saved = await localTask(place, trigger.issue);
  let task = saved ?? (await createTask(context, trigger));
  const file = recordFile(place, task, 'triggers.json');
  const applied = readOwnJson<string[]>(file) ?? [];
  if (applied.includes(trigger.id)) return task;
  if (saved) {
    const words = await trustedWords(vault, saved, trigger);
    task = await updateTask(place, task.id, (before) => goOn(edit(before, words, new Date().toISOString()), trigger));
  }
  writeDurably(file, JSON.stringify([...applied, trigger.id]));
  return task;
}

async function createTask({ place }: Context, { issue, labelled }: Trigger): Promise<Task> {
  if (!labelled) {
    throw new InputError(
      `Nothing is saved for issue ${issue}, and a manual run only goes on with earlier work.`,
      'Label the issue to start.',
    );
  }
  const { title, description, url } = labelled;
  const request = { title, description, issue: { number: issue, url }, criteria: [] };
  const [task] = await updateBoard(place, (board): [Task] => [
    newTask(
      takeTaskId(place, board),
      { ...request, priority: 'medium', workflow: 'pipeline' },
      new Date().toISOString(),
    ),
  ]);
  return task;
}

/** Whoever labels again may not notice that a stranger has edited the issue meanwhile. */
async function trustedWords(
  { remote, root }: Vault,
  task: Task,
  { labelled }: Trigger,
): Promise<Partial<Pick<Task, 'title' | 'description'>>> {
  if (!labelled || task.state === 'done') return {};
  const { title, description, author } = labelled;
  if (title === task.title && description === task.description) return {};
  if (author && (await mayWrite({ ...remote, cwd: root }, author))) return { title, description };
  summarizeProblem(
    'Edit passed over',
    'The issue has changed since it was first labelled, and its author has no write access.',
    'The task keeps the earlier text. To add to it, run the workflow with a note.',
  );
  return {};
}

function goOn(task: Task, { note, acceptSecrets }: Trigger): Task {
  if (!note && (task.stop?.asks || task.state === 'cancelled')) return task;
  // Findings that are not accepted in so many words stop the task again, if they are still there.
  const stop = task.stop && { ...task.stop, secrets: acceptSecrets ? task.stop.secrets : undefined };
  const stopped = { ...task, stop };
  if (note && (task.cancelledIn ?? task.state) === 'human-test') return reject(resume(stopped, undefined, []), note);
  return resume(stopped, note, []);
}
