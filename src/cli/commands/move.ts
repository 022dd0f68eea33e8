import { oneOf, wholeTaskId } from '../../core/input.ts';
import { STATES } from '../../core/vocabulary.ts';
import { moveTask } from '../../engine/deciding.ts';
import { requirePerson } from '../../engine/person.ts';
import type { Answer, Call } from '../call.ts';
import { itemAnswer } from '../item-answer.ts';
import { tell } from '../output.ts';

export async function run({ place, args }: Call): Promise<Answer> {
  const id = wholeTaskId(args[0]);
  const target = oneOf(STATES, 'a state', args[1]);
  requirePerson('move');
  const task = await moveTask(place, id, target, tell);
  return itemAnswer(task, task, `${id} is now in ${target}.`);
}
