import { resume } from '../../core/decisions.ts';
import { advance } from '../../engine/advance.ts';
import { updateTask } from '../../store/write.ts';
import { type ActionOptions, act } from '../acting.ts';
import type { Answer, Call } from '../call.ts';
import { resolveId } from '../naming.ts';
import { requirePerson } from '../person.ts';

export async function run(call: Call<ActionOptions & { note?: string }>): Promise<Answer> {
  const { task: id } = await resolveId(call.place, call.args[0]);
  requirePerson('resume');
  return act(call, async (context) => {
    await updateTask(call.place, id, (task, { tasks }) => {
      const cancelled = tasks
        .filter((other) => other.state === 'cancelled' && other.id !== id)
        .flatMap((other) => [other, ...other.subtasks].map((item) => item.id));
      return resume(task, call.options.note, cancelled);
    });
    return advance(context, id);
  });
}
