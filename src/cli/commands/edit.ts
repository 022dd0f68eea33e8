import { edit } from '../../core/decisions.ts';
import { oneOf, wholeTaskId } from '../../core/input.ts';
import { PRIORITIES } from '../../core/vocabulary.ts';
import { makeContext } from '../../engine/context.ts';
import { windDown } from '../../engine/interrupting.ts';
import { requirePerson } from '../../engine/person.ts';
import { updateTask } from '../../store/write.ts';
import { InputError } from '../../system/errors.ts';
import { driveCommand } from '../../views/commands.ts';
import { description } from '../arguments.ts';
import type { Answer, Call } from '../call.ts';
import { itemAnswer } from '../item-answer.ts';
import { tell } from '../output.ts';

export async function run({
  place,
  args,
  options,
}: Call<{ title?: string; desc?: string; descFile?: string; priority?: string }>): Promise<Answer> {
  const id = wholeTaskId(args[0]);
  const priority = options.priority === undefined ? undefined : oneOf(PRIORITIES, 'a priority', options.priority);
  const changes = { title: options.title, description: await description(options), priority };
  if (Object.values(changes).every((value) => value === undefined))
    throw new InputError('Nothing to change was given.', 'Pass --title, --desc or --priority.');
  requirePerson('edit');
  const context = makeContext(place, tell);
  let epoch: number | undefined;
  const task = await updateTask(place, id, (before) => {
    epoch = before.epoch;
    return edit(before, changes, new Date().toISOString());
  });
  if (task.epoch === epoch || !task.branch) return itemAnswer(task, task, `Updated ${id}.`);
  await windDown(context, id);
  return itemAnswer(
    task,
    task,
    `Updated ${id}. Its work is kept, and it is back in ${task.state}: ${driveCommand(place, id)}`,
  );
}
