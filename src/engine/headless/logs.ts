import { appendFileSync } from 'node:fs';
import type { Task } from '../../core/schema.ts';
import { redactText } from '../../secrets/copied.ts';
import { logFile } from '../../store/records.ts';
import type { ProcessResult } from '../../system/process.ts';
import type { Context } from '../context.ts';

/** A run's log holds the end of what each of its attempts printed. */
export async function appendToLog(context: Context, task: Task, run: string, output: ProcessResult): Promise<void> {
  const heading = `=== ${new Date().toISOString()}, ${output.timedOut ? 'timed out' : `exit code ${output.exitCode}`}`;
  const text = await redactText(context, `${heading}\n${output.stdout}\n--- stderr\n${output.stderr}\n`);
  appendFileSync(logFile(context.place, task, run), text);
}
