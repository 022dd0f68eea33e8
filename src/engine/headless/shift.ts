import type { Runner } from '../../runners/runner.ts';
import type { Place } from '../../store/locate.ts';
import { hash } from '../../system/hash.ts';
import type { Dispatch } from '../action.ts';
import type { Context } from '../context.ts';

/** Told what the agents are doing, to show it. */
export interface Watcher {
  /** `spentUsd` is what the task had cost before this run. */
  started(dispatch: Dispatch, spentUsd: number): void;
  ended(dispatch: Dispatch, outcome: string): void;
}

/** One unattended session of a runner. */
export interface Shift {
  context: Context;
  runner: Runner;
  /** Laid over the environment that agents inherit. */
  agentEnv?: Record<string, string>;
  watcher: Watcher;
  /** The tasks that this process is running, for an interruption to end. */
  tasks: Set<string>;
}

/** The variable that marks the processes of one run or, as a prefix, those of all of a task's runs. */
export function processMark(place: Place, task: string, run = ''): string {
  return `CONSTELLATION_MARK_${hash([place.stateDir, task])}_${run && hash(run)}`;
}
