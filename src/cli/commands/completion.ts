import { oneOf } from '../../core/input.ts';
import type { Answer, Call } from '../call.ts';
import { SCRIPTS } from '../completion/scripts.ts';

export async function run({ args }: Call): Promise<Answer> {
  const shell = oneOf(Object.keys(SCRIPTS) as (keyof typeof SCRIPTS)[], 'a shell that has completion', args[0]);
  return { data: { shell, script: SCRIPTS[shell] }, text: () => SCRIPTS[shell] };
}
