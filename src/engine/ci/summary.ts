import { appendFileSync } from 'node:fs';
import { clip } from '../../core/phrases.ts';
import type { Task } from '../../core/schema.ts';
import { markdownText } from '../../render/escape.ts';
import { redactText } from '../../secrets/copied.ts';
import type { Context } from '../context.ts';
import { propose } from '../steps/submission.ts';

const LONGEST_TEXT = 4000;

/** How the task stands, what a person can do next, and the evidence so far. */
export async function summarizeTask(context: Context, task: Task): Promise<void> {
  const { title, body } = await propose(context, task);
  const { stop, pr } = task;
  append(
    `# Issue ${task.issue?.number}: ${markdownText(title)}`,
    stop && `**Stopped:** ${markdownText(await redactText(context, stop.reason))}`,
    whatNext(task),
    pr?.url && `${pr.draft ? 'Draft' : 'Pull request'}: <${pr.url}>`,
    '---',
    body,
  );
}

export function summarizeProblem(heading: string, cause: string, hint: string): void {
  append(`**${heading}:** ${markdownText(clip(cause, LONGEST_TEXT))}`, markdownText(hint));
}

function whatNext({ state, stop }: Task): string {
  if (stop?.secrets)
    return 'If that is no secret, run the workflow with `accept-secrets`. Otherwise take it out with `constellation ci restore` and `ci save`.';
  if (stop?.asks) return `To go on, run the workflow with this issue's number, and as the note: ${stop.asks}.`;
  if (state === 'cancelled')
    return "**Cancelled.** To take it up again, run the workflow with this issue's number and a note.";
  if (state === 'done') return '**Done.**';
  if (state === 'human-test')
    return "**Finished.** To send it back, run the workflow with this issue's number and a note.";
  return `The task is in ${state}. To go on from here, add the label again, or run the workflow with this issue's number.`;
}

function append(...paragraphs: (string | null | undefined)[]): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (file) appendFileSync(file, `${paragraphs.filter(Boolean).join('\n\n')}\n\n`);
}
