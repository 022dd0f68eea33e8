import { advance } from '../../engine/advance.ts';
import { resumeTask } from '../../engine/deciding.ts';
import { requirePerson } from '../../engine/person.ts';
import { type ActionOptions, act } from '../acting.ts';
import type { Answer, Call } from '../call.ts';
import { resolveId } from '../naming.ts';

export async function run(call: Call<ActionOptions & { note?: string }>): Promise<Answer> {
  const { task: id } = await resolveId(call.place, call.args[0]);
  requirePerson('resume');
  return act(call, async (context) => {
    await resumeTask(call.place, id, call.options.note);
    return advance(context, id);
  });
}
