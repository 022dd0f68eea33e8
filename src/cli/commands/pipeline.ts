import { parseId } from '../../core/ids.ts';
import { advance } from '../../engine/advance.ts';
import { preview } from '../../engine/preview.ts';
import { InputError } from '../../system/errors.ts';
import { type ActionOptions, act } from '../acting.ts';
import type { Answer, Call } from '../call.ts';

export interface Options extends ActionOptions {
  exec?: boolean;
  runner?: string;
  all?: boolean;
  jobs?: number;
  stack?: boolean;
}

export async function run(call: Call<Options>): Promise<Answer> {
  const { exec, runner, all, jobs, stack } = call.options;
  const ids = [...new Set(call.args.map((id) => parseId(id).task))];
  if (ids.length > 0 === Boolean(all))
    throw new InputError('Name a task, or else pass --all.', '`constellation list --ready` shows what can start.');
  if (runner !== undefined && !exec) throw new InputError('--runner needs --exec.', 'Add --exec to run the agents.');
  if (runner !== undefined) {
    const { runUnattended } = await import('../unattended.ts');
    return runUnattended(call.place, { runner, ids: all ? undefined : ids, jobs: jobs ?? 1, stack });
  }
  const [id, ...others] = ids;
  if (!id || others.length > 0 || jobs) {
    throw new InputError(
      'Several tasks, --all and --jobs need a runner.',
      'Add --exec --runner NAME, or ask about one task at a time.',
    );
  }
  return act(call, (context) => (exec ? advance : preview)({ ...context, stack }, id));
}
