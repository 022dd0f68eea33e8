import { isBoardId, parseId } from '../../core/ids.ts';
import { asMission } from '../../core/mission.ts';
import { updateTask } from '../../store/write.ts';
import type { Answer, Call } from '../call.ts';
import { type Options, run as pipeline } from './pipeline.ts';

export async function run(call: Call<Options>): Promise<Answer> {
  const args: string[] = [];
  for (const id of call.args) {
    if (isBoardId(id)) args.push((await updateTask(call.place, parseId(id).task, asMission)).id);
    else args.push(await (await import('../../engine/beads/linking.ts')).linkFeature(call.place, id.trim()));
  }
  return pipeline({ ...call, args, options: { ...call.options, exec: true } });
}
