import { move } from '../../core/decisions.ts';
import { STATES } from '../../core/vocabulary.ts';
import { prerequisiteIds } from '../../core/waiting.ts';
import type { Context } from '../../engine/context.ts';
import type { Place } from '../../store/locate.ts';
import { updateTask } from '../../store/write.ts';
import { oneOf, wholeTaskId } from '../arguments.ts';
import type { Answer, Call } from '../call.ts';
import { tell } from '../output.ts';
import { requirePerson } from '../person.ts';
import { itemAnswer } from '../task-view.ts';

export async function run({ place, args }: Call): Promise<Answer> {
  const id = wholeTaskId(args[0]);
  const target = oneOf(STATES, 'a state', args[1]);
  requirePerson('move');
  // Most moves need no git, so the first try is made at once, and backs out where prerequisites have to be looked up.
  let task = await updateTask(place, id, (before) => {
    const after = move(before, target);
    return before.state === 'todo' && prerequisiteIds(before).length > 0 ? before : after;
  });
  if (task.state !== target) {
    await (await import('../../engine/prerequisites.ts')).requirePrerequisites(await contextFor(place), task);
    task = await updateTask(place, id, (before) => move(before, target));
  }
  if (target === 'done') await (await import('../../engine/steps/tidying.ts')).tidyTask(await contextFor(place), task);
  return itemAnswer(task, task, `${id} is now in ${target}.`);
}

async function contextFor(place: Place): Promise<Context> {
  return (await import('../../engine/context.ts')).makeContext(place, tell);
}
