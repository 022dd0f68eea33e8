import * as z from 'zod';
import { Blocked } from '../system/errors.ts';
import { rest, restList } from './api.ts';
import { isRefusal, type Target } from './gh.ts';

export interface FailedCheck {
  name: string;
  url?: string | null;
  /** What it says of itself, with its annotations and the end of its log as far as those can be had. */
  readOutput: () => Promise<string[]>;
}

const text = z.string().nullish();
const runSchema = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: text,
  html_url: text,
  app: z.object({ slug: text }).nullish(),
  output: z.object({ title: text, summary: text, text, annotations_count: z.number() }),
});
const statusSchema = z.object({ context: z.string(), state: z.string(), description: text, target_url: text });
const annotationSchema = z.object({ path: z.string(), start_line: z.number(), annotation_level: text, message: text });

/** A check that was cancelled, or waits for approval, says nothing about the code. */
const FAILURES = ['failure', 'error', 'timed_out'];
const LOG_LINES = 200;

/** The commit's failed check runs and statuses. GitHub lists only the newest attempt of each. */
export async function failedChecks(target: Target, commit: string): Promise<FailedCheck[]> {
  const [runs, statuses] = await Promise.all([
    restList(target, `commits/${commit}/check-runs`, '.check_runs[]', runSchema),
    restList(target, `commits/${commit}/status`, '.statuses[]', statusSchema),
  ]);
  return [
    ...runs
      .filter(({ conclusion }) => FAILURES.includes(conclusion ?? ''))
      .map((run) => ({ name: run.name, url: run.html_url, readOutput: () => outputOf(target, run) })),
    ...statuses
      .filter(({ state }) => FAILURES.includes(state))
      .map(({ context, description, target_url }) => ({
        name: context,
        url: target_url,
        readOutput: async () => [description ?? ''],
      })),
  ];
}

async function outputOf(target: Target, { id, app, output }: z.infer<typeof runSchema>): Promise<string[]> {
  const annotations = output.annotations_count > 0 ? await ifAvailable(readAnnotations(target, id)) : '';
  // A job of GitHub Actions has the id of its check run.
  const log = app?.slug === 'github-actions' ? await ifAvailable(readLog(target, id)) : '';
  return [[output.title, output.summary, output.text].filter(Boolean).join('\n'), annotations, log];
}

async function readAnnotations(target: Target, run: number): Promise<string> {
  return (await restList(target, `check-runs/${run}/annotations`, '.[]', annotationSchema))
    .filter(({ annotation_level }) => annotation_level === 'failure')
    .map(({ path, start_line, message }) => `${path}:${start_line}: ${message ?? ''}`)
    .join('\n');
}

/** The lines up to the last error: what follows that is the job's clean-up. */
async function readLog(target: Target, job: number): Promise<string> {
  const path = `actions/jobs/${job}/logs`;
  // Logs are coloured. A newer gh prints them only with this flag, which an older one does not know.
  const log = await rest(target, path, ['--allow-escape-sequences']).catch((error: unknown) => {
    if (isRefusal(error, /unknown flag/)) return rest(target, path);
    throw error;
  });
  const lines = log.split(/\r?\n/);
  const end = lines.findLastIndex((line) => line.includes('##[error]')) + 1 || lines.length;
  return lines
    .slice(Math.max(0, end - LOG_LINES), end)
    .map((line) => line.replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /, ''))
    .join('\n');
}

/** Logs expire, and need a permission of their own. The failure is worth relaying without them. */
function ifAvailable(reading: Promise<string>): Promise<string> {
  return reading.catch((error: unknown) => {
    if (error instanceof Blocked) return '';
    throw error;
  });
}
