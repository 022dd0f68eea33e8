import { clip } from '../core/phrases.ts';
import type { Run, Task } from '../core/schema.ts';
import { findItem } from '../core/task.ts';
import type { Agent, Model } from '../core/vocabulary.ts';
import { bodyFile } from '../store/records.ts';
import { type Context, commandLine, pipelineCommand, runFiles, worktreeOf } from './context.ts';

export interface Dispatch {
  action: 'spawn' | 'retry';
  task: string;
  run: string;
  agent: Agent;
  model: Model;
  reason?: string;
  cycle?: number;
  resumed?: true;
  startedAt?: string;
  prompt: string;
  promptFile: string;
  reportFile: string;
  cwd: string;
  next: string;
}

/** What the caller should do now. */
export type Action = { preview?: true } & (
  | Dispatch
  | { action: 'spawn-parallel'; task: string; resumed?: true; startedAt?: string; dispatches: Dispatch[] }
  | { action: 'wait'; task: string; reason: string; waitingFor: string[]; next?: string }
  | {
      action: 'all-done';
      task: string;
      pr: { url: string | null; draft: boolean; branch: string | null; bodyFile: string };
    }
  | { action: 'blocked'; task: string; error: string; hint: string }
  | { action: 'stop'; task: string; reason: string; hint: string }
  | {
      action: 'parse-error';
      task: string;
      run: string;
      agent: Agent;
      error: string;
      prompt: string;
      reportFile: string;
      next: string;
    }
);

const BRIEF_BYTES = 1000;

export function exitCodeOf({ action }: Action): number {
  return ({ blocked: 3, stop: 4, 'parse-error': 5 } as Record<string, number>)[action] ?? 0;
}

export function dispatchOf(context: Context, task: Task, run: Run, prompt: string, resumed: boolean): Dispatch {
  const files = runFiles(context.place, task, run.id);
  const dispatch: Dispatch = {
    action: run.retry ? 'retry' : 'spawn',
    task: run.item,
    run: run.id,
    agent: run.agent,
    model: run.model,
    ...run.retry,
    ...(resumed && { resumed, startedAt: run.startedAt }),
    prompt: context.brief
      ? `Read ${files.promptFile} and do as it says. Write your report to ${files.reportFile} and reply "done".`
      : prompt,
    ...files,
    cwd: worktreeOf(context.place, findItem(task, run.item)),
    next: reportCommand(context, run, files.reportFile),
  };
  return fitted(context, dispatch, run);
}

export function dispatchAll(task: Task, dispatches: [Dispatch, ...Dispatch[]]): Action {
  const [first] = dispatches;
  if (dispatches.length === 1) return first;
  const resumed = dispatches.every((dispatch) => dispatch.resumed) && {
    resumed: first.resumed,
    startedAt: first.startedAt,
  };
  return { action: 'spawn-parallel', task: task.id, ...resumed, dispatches };
}

export function reportCommand(context: Context, run: Run, reportFile?: string): string {
  const flags = [
    ...(reportFile ? ['--report-file', reportFile] : []),
    '--run',
    run.id,
    ...(context.brief ? ['--brief'] : []),
  ];
  return commandLine(context, 'auto-process', run.item, run.agent, ...flags);
}

/** Keeps a brief action within 1 KB where paths are long. The whole reason is in the prompt file. */
export function fitted<Answer extends { next: string; reason?: string }>(
  context: Context,
  action: Answer,
  run: Run,
): Answer {
  const size = (answer: Answer): number => Buffer.byteLength(JSON.stringify(answer));
  if (!context.brief) return action;
  let answer = action.reason ? { ...action, reason: clip(action.reason, 160) } : action;
  if (size(answer) > BRIEF_BYTES) answer = { ...answer, next: reportCommand(context, run) };
  while (size(answer) > BRIEF_BYTES && answer.reason && answer.reason.length > 30) {
    answer = { ...answer, reason: clip(answer.reason, answer.reason.length - 10) };
  }
  return answer;
}

export function boardIsBusy(context: Context, task: string): Action {
  const reason = 'The board is still setting up, merging or running the checks.';
  return { action: 'wait', task, reason, waitingFor: [], next: pipelineCommand(context, task) };
}

/** The action of a task that has come to rest: stopped, cancelled or finished. Null while it is under way. */
export function restingAction(context: Context, task: Task): Action | null {
  const { id, state, stop, pr } = task;
  if (state === 'cancelled' || stop) {
    const note = stop?.asks ? ['--note', stop.asks] : [];
    const command = commandLine(context, 'resume', id, ...note, ...(context.brief ? ['--brief'] : []));
    const reason = state === 'cancelled' || !stop ? `${id} was cancelled.` : stop.reason;
    return { action: 'stop', task: id, reason, hint: `A person must decide. To go on: ${command}` };
  }
  if (state !== 'human-test' && state !== 'done') return null;
  const result = { url: pr?.url ?? null, draft: pr?.draft ?? false, branch: pr?.branch ?? task.branch };
  return { action: 'all-done', task: id, pr: { ...result, bodyFile: bodyFile(context.place, task) } };
}
