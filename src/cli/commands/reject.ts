import { wholeTaskId } from '../../core/input.ts';
import { rejectTask } from '../../engine/deciding.ts';
import { requirePerson } from '../../engine/person.ts';
import { driveCommand } from '../../views/commands.ts';
import type { Answer, Call } from '../call.ts';
import { itemAnswer } from '../item-answer.ts';

export async function run({ place, args, options }: Call<{ note: string }>): Promise<Answer> {
  const id = wholeTaskId(args[0]);
  requirePerson('reject');
  const task = await rejectTask(place, id, options.note);
  return itemAnswer(task, task, `${id} is back in ${task.state}. Next: ${driveCommand(place, id)}`);
}
