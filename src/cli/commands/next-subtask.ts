import { advanceSubtasks } from '../../engine/advance.ts';
import { type ActionOptions, act } from '../acting.ts';
import type { Answer, Call } from '../call.ts';
import { resolveId } from '../naming.ts';

export async function run(call: Call<ActionOptions & { parallel?: boolean }>): Promise<Answer> {
  const { task } = await resolveId(call.place, call.args[0]);
  return act(call, (context) => advanceSubtasks(context, task, call.options.parallel ? undefined : 1));
}
