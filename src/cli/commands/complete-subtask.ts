import { oneOf } from '../../core/input.ts';
import { stageFor } from '../../core/workflows.ts';
import { applyReport } from '../../engine/reporting.ts';
import { STATED_VERDICTS } from '../../reports/read-verdict.ts';
import { readTask } from '../../store/read.ts';
import { InputError } from '../../system/errors.ts';
import { act, type ReportOptions, reportOf } from '../acting.ts';
import type { Answer, Call } from '../call.ts';
import { resolveId } from '../naming.ts';

export async function run(call: Call<ReportOptions>): Promise<Answer> {
  const id = await resolveId(call.place, call.args[0]);
  if (id.item === id.task) {
    throw new InputError(
      `${id.task} is a task, not a subtask.`,
      `Name a subtask such as ${id.task}-01, or use \`auto-process ${id.task} rigel\`.`,
    );
  }
  const stated = oneOf(STATED_VERDICTS, 'a verdict', call.args[1]);
  return act(call, async (context) => {
    const [agent] = stageFor('builder', await readTask(call.place, id.task)).agents;
    return applyReport(context, { id, agent, stated, ...reportOf(call.options) });
  });
}
