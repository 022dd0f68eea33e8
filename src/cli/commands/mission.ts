import { parseId } from '../../core/ids.ts';
import { asMission } from '../../core/mission.ts';
import { updateTask } from '../../store/write.ts';
import type { Answer, Call } from '../call.ts';
import { type Options, run as pipeline } from './pipeline.ts';

export async function run(call: Call<Options>): Promise<Answer> {
  for (const id of call.args) await updateTask(call.place, parseId(id).task, asMission);
  return pipeline({ ...call, options: { ...call.options, exec: true } });
}
