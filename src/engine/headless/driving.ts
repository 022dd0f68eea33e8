import { rmSync, statSync, writeFileSync } from 'node:fs';
import { parseId, shortRunId } from '../../core/ids.ts';
import { openRuns } from '../../core/task.ts';
import { fenced } from '../../render/escape.ts';
import { redactText } from '../../secrets/copied.ts';
import { readTask } from '../../store/read.ts';
import { recordFile } from '../../store/records.ts';
import { noteRunner } from '../../store/stalls.ts';
import { Blocked } from '../../system/errors.ts';
import { readOwnJson, writeDurably } from '../../system/files.ts';
import { tryAcquire } from '../../system/lock.ts';
import { endMarkedProcesses } from '../../system/strays.ts';
import { type Action, type Dispatch, dispatchesOf } from '../action.ts';
import { advance, answering, notingBlocks } from '../advance.ts';
import { applyReport } from '../reporting.ts';
import { type Answer, obtainAnswer } from './attempts.ts';
import { processMark, type Shift } from './shift.ts';

/** An agent that is out. */
interface Errand {
  dispatch: Dispatch;
  controller: AbortController;
  /** Never rejects, so that one failure does not abandon the agents beside it. */
  done: Promise<{ errand: Errand; answer?: Answer | null; error?: unknown }>;
}

const WATCH_MS = 500;
/** A report ends in its verdict, so of an endless one the end is kept. */
const LONGEST_REPORT = 250_000;

/** The loop that an orchestrator would drive, until the task is finished or needs a person. */
export function driveTask(shift: Shift, id: string): Promise<Action> {
  const { context } = shift;
  return answering(context, id, async () => {
    const release = tryAcquire(recordFile(context.place, { id }, 'runner.lock'));
    if (!release)
      throw new Blocked(
        `Another runner is at work on ${id}.`,
        'Let it finish, or end it. `constellation status` shows its runs.',
      );
    const errands = new Map<string, Errand>();
    const watch = watchForClosedRuns(shift, id, errands);
    shift.tasks.add(id);
    try {
      const forgetRunner = noteRunner(context.place, id);
      // Whatever a runner that was killed has left behind.
      endMarkedProcesses(processMark(context.place, id));
      const action = await notingBlocks(context, id, () => loop(shift, id, errands));
      forgetRunner();
      return action;
    } finally {
      clearInterval(watch);
      for (const { controller } of errands.values()) controller.abort();
      shift.tasks.delete(id);
      release();
    }
  });
}

async function loop(shift: Shift, id: string, errands: Map<string, Errand>): Promise<Action> {
  const { context } = shift;
  let action = await advance(context, id);
  let failure: unknown;
  for (;;) {
    for (const dispatch of failure ? [] : dispatchesOf(action)) {
      if (!errands.has(dispatch.run)) errands.set(dispatch.run, send(shift, id, dispatch, dispatch.prompt));
    }
    if (errands.size === 0) {
      if (failure) throw failure;
      if (action.action !== 'wait') return action;
      // Runs that someone else opened are ours now.
      action = await advance(context, id);
      continue;
    }
    const { errand, answer, error } = await Promise.race([...errands.values()].map(({ done }) => done));
    const { dispatch } = errand;
    errands.delete(dispatch.run);
    failure ??= error;
    if (error) continue;
    action = answer ? await handIn(shift, id, dispatch, answer) : await advance(context, id);
    if (answer && action.action === 'parse-error') {
      // A new process knows nothing of the last one, so it is shown what that one said.
      const prompt = `${dispatch.prompt}\n\n# You have answered once already\n\n${fenced(answer.text.slice(-20_000))}\n\n${action.prompt}`;
      errands.set(dispatch.run, send(shift, id, dispatch, await redactText(context, prompt)));
    }
  }
}

function send(shift: Shift, id: string, dispatch: Dispatch, prompt: string): Errand {
  const controller = new AbortController();
  const obtain = async (): Promise<Answer | null> => {
    const file = answerFile(shift, id, dispatch);
    const paidFor = readOwnJson<Answer>(file);
    if (paidFor) return paidFor;
    const answer = await obtainAnswer(
      shift,
      await readTask(shift.context.place, id),
      { ...dispatch, prompt },
      controller.signal,
    );
    if (!answer) return null;
    const kept = { ...answer, text: answer.text.slice(-LONGEST_REPORT).replaceAll('\0', '') };
    // On disk before anything else, so that a runner that is killed now does not pay for the run again.
    writeDurably(file, JSON.stringify(kept));
    return kept;
  };
  const done = obtain().then(
    (answer) => ({ errand, answer }),
    (error) => ({ errand, error }),
  );
  const errand: Errand = { dispatch, controller, done };
  return errand;
}

async function handIn(shift: Shift, id: string, dispatch: Dispatch, { text, usage }: Answer): Promise<Action> {
  const { task, agent, run, reportFile } = dispatch;
  writeFileSync(reportFile, text);
  const action = await applyReport(shift.context, { id: parseId(task), agent, run, usage });
  rmSync(answerFile(shift, id, dispatch), { force: true });
  return action;
}

function answerFile({ context }: Shift, id: string, { run }: Dispatch): string {
  return recordFile(context.place, { id }, `${shortRunId(run)}.answer.json`);
}

/** Ends an agent whose run a person has closed, by `edit` or `cancel`, so that it spends no more. */
function watchForClosedRuns({ context: { place } }: Shift, id: string, errands: Map<string, Errand>): NodeJS.Timeout {
  let seen: number | undefined;
  const look = async (): Promise<void> => {
    const changed = statSync(place.boardFile).mtimeMs;
    if (changed === seen) return;
    seen = changed;
    const out = [...errands.values()];
    const open = openRuns(await readTask(place, id));
    for (const { dispatch, controller } of out) {
      if (!open.some((run) => run.id === dispatch.run)) controller.abort();
    }
  };
  // A board that cannot be read just now is reported by the next step that needs it.
  return setInterval(() => look().catch(() => {}), WATCH_MS);
}
