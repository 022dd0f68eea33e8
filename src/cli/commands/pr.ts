import { wholeTaskId } from '../../core/input.ts';
import { makeContext } from '../../engine/context.ts';
import { openDraft } from '../../engine/steps/publishing.ts';
import { propose } from '../../engine/steps/submission.ts';
import { readTask } from '../../store/read.ts';
import { bodyFile } from '../../store/records.ts';
import type { Answer, Call } from '../call.ts';
import { tell } from '../output.ts';

export async function run({ place, args, options }: Call<{ draft?: boolean }>): Promise<Answer> {
  const id = wholeTaskId(args[0]);
  const context = makeContext(place, tell);
  let task = await readTask(place, id);
  if (options.draft) {
    task = { ...task, pr: await openDraft(context, id) };
    tell(task.pr?.url ?? `There is no GitHub remote: the result is ${task.branch} and ${bodyFile(place, task)}.`);
  }
  const proposal = await propose(context, task);
  const pr = task.pr && { ...task.pr, bodyFile: bodyFile(place, task) };
  return { data: { task: id, ...proposal, pr: pr ?? null }, text: () => proposal.body.trimEnd() };
}
