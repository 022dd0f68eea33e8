import { constants } from 'node:os';
import { type Action, exitCodeOf } from '../engine/action.ts';
import { makeContext } from '../engine/context.ts';
import { interrupt, type Queue, runQueue } from '../engine/headless/queue.ts';
import type { Shift } from '../engine/headless/shift.ts';
import { printableJson } from '../render/escape.ts';
import { chooseRunner } from '../runners/choose.ts';
import type { Place } from '../store/locate.ts';
import type { Answer } from './call.ts';
import { print } from './output.ts';
import { showProgress } from './progress.ts';

export interface Orders extends Omit<Queue, 'finished'> {
  runner: string;
  stack?: boolean;
  agentEnv?: Shift['agentEnv'];
  onStarted?: () => void;
  onFinished?: Queue['finished'];
}

/** Runs the queue, printing a line of JSON for each task as it ends. */
export async function runUnattended(place: Place, orders: Orders): Promise<Answer> {
  const { runner, stack, agentEnv, onStarted, onFinished, ...queue } = orders;
  const progress = showProgress(process.stderr);
  const context = { ...makeContext(place, progress.note), stack, deadline: Number.POSITIVE_INFINITY };
  const shift: Shift = {
    context,
    runner: chooseRunner(runner, context.settings.runners),
    agentEnv,
    watcher: {
      started(dispatch, spentUsd) {
        progress.started(dispatch, spentUsd);
        onStarted?.();
      },
      ended: progress.ended,
    },
    tasks: new Set(),
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      interrupt(shift);
      progress.note('Interrupted. Nothing is lost: the same command goes on from here.');
      progress.close();
      process.exit(128 + constants.signals[signal]);
    });
  }
  const codes: number[] = [];
  const finished = (action: Action): void => {
    codes.push(exitCodeOf(action));
    onFinished?.(action);
    progress.beside(() => print(printableJson(action)));
  };
  try {
    await runQueue(shift, { ...queue, finished });
    if (codes.length === 0) progress.note('No task is ready to be worked on.');
  } finally {
    progress.close();
  }
  return { exitCode: Math.max(0, ...codes) };
}
