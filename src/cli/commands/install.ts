import { TARGET_NAMES, TARGETS } from '../../install/targets.ts';
import { oneOf } from '../arguments.ts';
import type { Answer, Call } from '../call.ts';

export async function run({ place, args, options }: Call<{ force?: boolean }>): Promise<Answer> {
  const installed = TARGETS[oneOf(TARGET_NAMES, 'something to install', args[0])].install(place, options);
  const steps = installed.next.map((step, index) => `${index + 1}. ${step}`);
  return { data: installed, text: () => [`${installed.file}: ${installed.change}`, '', ...steps].join('\n') };
}
