import { cancelWithDependants } from '../../core/decisions.ts';
import { wholeTaskId } from '../../core/input.ts';
import { pendingSubtasks } from '../../core/task.ts';
import { makeContext } from '../../engine/context.ts';
import { windDown } from '../../engine/interrupting.ts';
import { requirePerson } from '../../engine/person.ts';
import { readTask } from '../../store/read.ts';
import { updateBoard } from '../../store/write.ts';
import { personCommand } from '../../views/commands.ts';
import type { Answer, Call } from '../call.ts';
import { itemAnswer } from '../item-answer.ts';
import { tell } from '../output.ts';

export async function run({ place, args }: Call): Promise<Answer> {
  const id = wholeTaskId(args[0]);
  requirePerson('cancel');
  const context = makeContext(place, tell);
  const [, ...stopped] = await updateBoard(place, (board) =>
    cancelWithDependants({ tasks: board.current(id) }, id, new Date().toISOString()),
  );
  await windDown(context, id);
  const task = await readTask(place, id);
  const branches = [...new Set([task, ...pendingSubtasks(task)].flatMap(({ branch }) => branch ?? []))];
  const lines = [
    `Cancelled ${id}.${task.branch ? ` Its work is on ${branches.join(', ')}.` : ''} To take it up again: ${personCommand(place, 'resume', id)}`,
    ...stopped.map((dependant) => `${dependant.id} came after it, and has stopped.`),
  ];
  return itemAnswer(task, task, lines.join('\n'));
}
