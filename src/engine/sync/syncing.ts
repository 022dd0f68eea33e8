import { awaitsBoard, isFollowed } from '../../core/following.ts';
import { nextStep } from '../../core/next-step.ts';
import type { Task } from '../../core/schema.ts';
import type { State } from '../../core/vocabulary.ts';
import { redactText } from '../../secrets/copied.ts';
import { openBoard, readTask } from '../../store/read.ts';
import { errorHint, errorMessage } from '../../system/errors.ts';
import { take } from '../advance.ts';
import { postOutcome } from '../channel-posts.ts';
import { type Context, commandLine, pipelineCommand } from '../context.ts';
import { StillRunning } from '../jobs/requests.ts';
import { withTaskLock } from '../task-lock.ts';
import { followTask, type News } from './following.ts';

type Finding =
  News | { outcome: 'skipped'; summary: string } | { outcome: 'failed'; summary: string; error: string; hint: string };

export type Synced = Finding & {
  task: string;
  state: State;
  url: string | null;
  /** The command that takes the task on, where it is not at rest. */
  next?: string;
};

/** Whoever holds a task for longer is running its checks, and must not hold up the other tasks. */
const LOCK_PATIENCE_MS = 5000;

/** Follows one task, or else every one in human-test. It runs checks, but starts no agent. */
export async function sync(context: Context, only?: string): Promise<Synced[]> {
  const board = await openBoard(context.place);
  // The board's order puts a prerequisite before whatever is stacked on it.
  const tasks = only ? [board.find(only)] : board.current().filter(isFollowed);
  const findings = new Map<string, Finding>();
  for (const { id } of tasks) findings.set(id, await look(context, id).catch((error) => failure(context, error)));
  // Slow checks come last, when every task has been looked at.
  for (const [id, { outcome, summary }] of findings) {
    if (outcome !== 'updated') continue;
    await measure(context, id).catch(async (error) => findings.set(id, await failure(context, error, summary)));
  }
  const after = await openBoard(context.place);
  return [...findings].map(([id, finding]) => describe(context, after.find(id), finding));
}

async function look(context: Context, id: string): Promise<Finding> {
  const finding = await briefly(context, id, async (task): Promise<Finding> => {
    if (!isFollowed(task)) return { outcome: 'skipped', summary: 'Only a task in human-test is followed.' };
    const news = await followTask(context, task);
    const goesOn = news.outcome === 'unchanged' && awaitsBoard(task);
    return goesOn ? { outcome: 'updated', summary: 'Went on with its checks.' } : news;
  });
  return finding ?? { outcome: 'skipped', summary: 'Another command is at work on it.' };
}

/** Takes the board's own steps, up to the pull request or an agent's turn. Checks that outlast the call go on. */
async function measure(context: Context, id: string): Promise<void> {
  await briefly(context, id, async (first) => {
    try {
      for (let task = first; awaitsBoard(task); ) {
        const step = nextStep(task, context.settings.limits);
        if (!step) return;
        task = await take(context, task, step);
        await postOutcome(context, task);
      }
    } catch (error) {
      if (!(error instanceof StillRunning)) throw error;
    }
  });
}

function briefly<Result>(context: Context, id: string, work: (task: Task) => Promise<Result>): Promise<Result | null> {
  const deadline = Date.now() + LOCK_PATIENCE_MS;
  return withTaskLock({ ...context, deadline }, id, async () => work(await readTask(context.place, id)));
}

async function failure(context: Context, cause: unknown, doneSoFar = ''): Promise<Finding> {
  const error = await redactText(context, errorMessage(cause));
  const hint = errorHint(cause);
  return { outcome: 'failed', summary: `${doneSoFar} ${error}`.trim(), error, hint };
}

function describe(context: Context, task: Task, finding: Finding): Synced {
  const { id, state, stop, pr } = task;
  const synced = { task: id, state, url: pr?.url ?? null, ...finding };
  if (state === 'done' || state === 'cancelled') return synced;
  if (stop)
    return { ...synced, summary: `${finding.summary} ${stop.reason}`, next: commandLine(context, 'resume', id) };
  return state === 'human-test' ? synced : { ...synced, next: pipelineCommand(context, id) };
}
