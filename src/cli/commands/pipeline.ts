import { parseId } from '../../core/ids.ts';
import { advance } from '../../engine/advance.ts';
import { preview } from '../../engine/preview.ts';
import { type ActionOptions, act } from '../acting.ts';
import type { Answer, Call } from '../call.ts';

export function run(call: Call<ActionOptions & { exec?: boolean }>): Promise<Answer> {
  const { task } = parseId(call.args[0] ?? '');
  return act(call, (context) => (call.options.exec ? advance : preview)(context, task));
}
