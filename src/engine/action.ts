import { basename } from 'node:path';
import { clip } from '../core/phrases.ts';
import type { Run, Task } from '../core/schema.ts';
import { findItem, isDelivered } from '../core/task.ts';
import type { Agent, Model } from '../core/vocabulary.ts';
import { renderReminder } from '../render/prompt.ts';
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

export interface ParseError {
  action: 'parse-error';
  task: string;
  run: string;
  agent: Agent;
  error: string;
  prompt: string;
  reportFile: string;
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
      pr: { url: string | null; draft: boolean; branch: string | null; bodyFile: string | null };
      summary?: { tasks: number };
    }
  | { action: 'blocked'; task?: string; error: string; hint: string }
  | { action: 'stop'; task: string; reason: string; hint: string }
  | ParseError
);

const BRIEF_BYTES = 1000;

export function exitCodeOf({ action }: Action): number {
  return ({ blocked: 3, stop: 4, 'parse-error': 5 } as Record<string, number>)[action] ?? 0;
}

export function dispatchesOf(action: Action): Dispatch[] {
  if (action.action === 'spawn-parallel') return action.dispatches;
  return action.action === 'spawn' || action.action === 'retry' ? [action] : [];
}

export function dispatchOf(context: Context, task: Task, run: Run, prompt: string, resumed: boolean): Dispatch {
  const { promptFile, reportFile } = runFiles(context.place, task, run.id);
  const dispatch: Dispatch = {
    action: run.retry ? 'retry' : 'spawn',
    task: run.item,
    run: run.id,
    agent: run.agent,
    model: run.model,
    ...run.retry,
    ...(resumed && { resumed, startedAt: run.startedAt }),
    prompt,
    promptFile,
    reportFile,
    cwd: worktreeOf(context.place, findItem(task, run.item)),
    next: reportCommand(context, run, reportFile),
  };
  if (!context.brief) return dispatch;
  // The whole reason is in the prompt file.
  const reason = (length: number): Partial<Dispatch> => (run.retry ? { reason: clip(run.retry.reason, length) } : {});
  return fitted(dispatch, [
    {
      prompt: `Read ${promptFile} and do as it says. Write your report to ${reportFile} and reply "done".`,
      ...reason(160),
    },
    { next: reportCommand(context, run) },
    reason(80),
    { prompt: `Follow ${promptFile}. Write your report beside it as ${basename(reportFile)}.` },
    reason(30),
  ]);
}

/** Asks the run's agent for its verdict block alone. */
export function parseErrorOf(context: Context, task: Task, run: Run, error: string): ParseError {
  const files = runFiles(context.place, task, run.id);
  const action: ParseError = {
    action: 'parse-error',
    task: run.item,
    run: run.id,
    agent: run.agent,
    error,
    prompt: renderReminder(task, run, error, context.brief ? files : undefined),
    reportFile: files.reportFile,
    next: reportCommand(context, run, files.reportFile),
  };
  if (!context.brief) return action;
  const shorter = [300, 100].map((length) => ({ prompt: renderReminder(task, run, clip(error, length), files) }));
  return fitted(action, [{}, { next: reportCommand(context, run) }, { error: clip(error, 80) }, ...shorter]);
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

function reportCommand(context: Context, run: Run, reportFile?: string): string {
  const flags = [
    ...(reportFile ? ['--report-file', reportFile] : []),
    '--run',
    run.id,
    ...(context.brief ? ['--brief'] : []),
  ];
  return commandLine(context, 'auto-process', run.item, run.agent, ...flags);
}

/** Makes the first cut, then as many more as it takes to keep a brief action within 1 KB. */
function fitted<Answer>(action: Answer, cuts: Partial<Answer>[]): Answer {
  let answer = action;
  for (const cut of cuts) {
    answer = { ...answer, ...cut };
    if (Buffer.byteLength(JSON.stringify(answer)) <= BRIEF_BYTES) break;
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
  if (!isDelivered(task)) return null;
  const result = { url: pr?.url ?? null, draft: pr?.draft ?? false, branch: pr?.branch ?? task.branch };
  const built = task.subtasks.filter((subtask) => subtask.state === 'done' && subtask.head);
  const summary = task.workflow === 'mission' && { summary: { tasks: built.length } };
  return {
    action: 'all-done',
    task: id,
    pr: { ...result, bodyFile: pr ? bodyFile(context.place, task) : null },
    ...summary,
  };
}
