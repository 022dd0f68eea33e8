import { TARGET_NAMES, TARGETS } from '../../install/targets.ts';
import { oneOf } from '../arguments.ts';
import type { Answer, Call } from '../call.ts';

export async function run({ place, args, options }: Call<{ force?: boolean }>): Promise<Answer> {
  const removed = TARGETS[oneOf(TARGET_NAMES, 'something to uninstall', args[0])].uninstall(place, options);
  return { data: removed, text: () => `${removed.file}: ${removed.change}` };
}
