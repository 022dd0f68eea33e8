import { oneOf } from '../../core/input.ts';
import { AGENTS } from '../../core/vocabulary.ts';
import { applyReport } from '../../engine/reporting.ts';
import { act, type ReportOptions, reportOf } from '../acting.ts';
import type { Answer, Call } from '../call.ts';
import { resolveId } from '../naming.ts';

export async function run(call: Call<ReportOptions>): Promise<Answer> {
  const [id = '', agent] = call.args;
  const handIn = {
    id: await resolveId(call.place, id),
    agent: oneOf(AGENTS, 'an agent', agent),
    ...reportOf(call.options),
  };
  return act(call, (context) => applyReport(context, handIn));
}
