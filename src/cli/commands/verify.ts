import { makeContext } from '../../engine/context.ts';
import { readReport } from '../../engine/reporting.ts';
import { verify } from '../../engine/verifying.ts';
import { evidenceText } from '../../render/evidence-text.ts';
import { readTask } from '../../store/read.ts';
import type { Answer, Call } from '../call.ts';
import { resolveId } from '../naming.ts';
import { tell } from '../output.ts';

export async function run({ place, args, options }: Call<{ reportFile?: string }>): Promise<Answer> {
  const id = await resolveId(place, args[0]);
  const draft = options.reportFile === undefined ? undefined : await readReport(options.reportFile);
  const evidence = await verify(makeContext(place, tell), await readTask(place, id.task), id.item, draft);
  const { fault } = evidence;
  const result = fault ? `FAILED: ${fault.reason}\n${fault.detail}`.trim() : 'The checks pass.';
  return {
    data: { ok: !fault, ...evidence },
    text: () => `${evidenceText(evidence)}\n\n${result}`,
    exitCode: fault ? 3 : 0,
  };
}
