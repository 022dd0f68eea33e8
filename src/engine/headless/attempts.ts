import { setTimeout as sleep } from 'node:timers/promises';
import { chargeRun, type Usage } from '../../core/budget.ts';
import { clip, dollars } from '../../core/phrases.ts';
import type { Task } from '../../core/schema.ts';
import { spending } from '../../core/task.ts';
import { displayName } from '../../core/vocabulary.ts';
import { logFile } from '../../store/records.ts';
import { updateTask } from '../../store/write.ts';
import { Blocked } from '../../system/errors.ts';
import type { Dispatch } from '../action.ts';
import { launch } from './launching.ts';
import type { Shift } from './shift.ts';

export interface Answer {
  text: string;
  usage: Usage;
}

const MOST_FAILURES = 2;
const MOST_WAITS = 15;
const FIRST_WAIT_SECONDS = 2;
const LONGEST_WAIT_SECONDS = 600;

/** Runs the agent until it answers. None of the attempts spends a retry. Null where the run was closed meanwhile. */
export async function obtainAnswer(
  shift: Shift,
  onBoard: Task,
  dispatch: Dispatch,
  signal: AbortSignal,
): Promise<Answer | null> {
  const { context, watcher } = shift;
  const who = `${displayName(dispatch.agent)} (${dispatch.run})`;
  let task = onBoard;
  for (let failures = 0, waits = 0; !signal.aborted; ) {
    watcher.started(dispatch, spending(task).usd);
    const ending = await launch(shift, task, dispatch, signal);
    const usage = { tokens: ending.tokens, costUsd: ending.costUsd };
    if (ending.kind === 'report' && !signal.aborted) {
      watcher.ended(dispatch, `reported${usage.costUsd ? `, ${dollars(usage.costUsd)}` : ''}`);
      return { text: ending.text, usage };
    }
    task = await updateTask(context.place, task.id, (current) =>
      chargeRun(current, dispatch.run, usage, context.settings.limits, new Date().toISOString()),
    );
    const isClosed =
      ending.kind === 'report' || !task.runs.some(({ id, status }) => id === dispatch.run && status === 'open');
    watcher.ended(dispatch, isClosed ? 'was closed' : `ended in a ${ending.kind}`);
    if (isClosed) break;

    const cause = clip(ending.cause, 600);
    const again = `See ${logFile(context.place, task, dispatch.run)}, then run the same command again. No retry was spent.`;
    if (ending.kind === 'refusal') throw new Blocked(`${who} was refused: ${cause}`, ending.hint);
    if (ending.kind === 'failure') {
      if (++failures === MOST_FAILURES) throw new Blocked(`${who} failed twice: ${cause}`, again);
      continue;
    }
    if (waits === MOST_WAITS)
      throw new Blocked(`${who} is still rate limited after ${MOST_WAITS} waits: ${cause}`, again);
    // Spread out, so that agents who were limited together do not return together.
    const seconds = Math.min(FIRST_WAIT_SECONDS * 2 ** waits++, LONGEST_WAIT_SECONDS) * (1 + Math.random() / 4);
    context.progress(`${who} is rate limited, and tries again in ${Math.round(seconds)} s.`);
    await sleep(seconds * 1000, undefined, { signal }).catch(() => {});
  }
  return null;
}
