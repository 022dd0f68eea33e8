import { join, resolve } from 'node:path';
import type { Rig } from '../checks/checkout.ts';
import { shortRunId } from '../core/ids.ts';
import type { Item, Task } from '../core/schema.ts';
import { detectBase } from '../git/base.ts';
import type { Place } from '../store/locate.ts';
import { recordFile } from '../store/records.ts';
import { readSettings, type Settings } from '../store/settings.ts';
import { shortSelfCommand } from '../system/installation.ts';
import { shellLine } from '../system/quote.ts';

/** What one call of the engine works with. */
export interface Context {
  place: Place;
  settings: Settings;
  brief: boolean;
  /** A task may start from the branch of a prerequisite that is in human-test. */
  stack?: boolean;
  /** When the call must answer, with `wait` if slow work is still going on. */
  deadline: number;
  progress: (message: string) => void;
}

/** Harnesses kill a command after two minutes. */
const PATIENCE_SECONDS = 90;

export function makeContext(place: Place, progress: Context['progress'], brief = false): Context {
  const asked = Number.parseFloat(process.env.CONSTELLATION_WAIT_SECONDS ?? '');
  const deadline = Date.now() + (asked >= 0 ? asked : PATIENCE_SECONDS) * 1000;
  return { place, settings: readSettings(place), brief, deadline, progress };
}

/** A command line that reaches this board through this installation, from any folder. */
export function commandLine({ place }: Pick<Context, 'place'>, ...args: string[]): string {
  return shellLine([...shortSelfCommand(), ...args, '--board', place.boardFile]);
}

/** The command that takes a task on from wherever it stands. */
export function pipelineCommand(context: Context, task: string): string {
  return commandLine(context, 'pipeline', task, '--exec', ...(context.brief ? ['--brief'] : []));
}

export function worktreeOf(place: Place, item: Item): string {
  if (!item.worktree) throw new Error(`${item.id} has no worktree yet`);
  return resolve(place.root, item.worktree);
}

function checksFolder(place: Place, task: Task): string {
  return `${worktreeOf(place, task)}.checks`;
}

export function rigFor({ place, settings }: Context, task: Task): Rig {
  return {
    place,
    settings,
    folder: checksFolder(place, task),
    lock: recordFile(place, task, 'checkout.lock'),
    caches: [join(place.stateDir, 'results')],
  };
}

export function runFiles(place: Place, task: Task, run: string): { promptFile: string; reportFile: string } {
  const stem = join(`${worktreeOf(place, task)}.runs`, shortRunId(run));
  return { promptFile: `${stem}.prompt.md`, reportFile: `${stem}.report.md` };
}

export async function baseOf({ place, settings }: Context, task: Task): Promise<string> {
  return task.base ?? settings.base ?? detectBase(place.root);
}

/** Why the task's tests are not run, if they are not. */
export function waiver(settings: Settings, task: Task): string | undefined {
  return task.noTests ?? (settings.testsWaived ? 'constellation.json has "test": false' : undefined);
}
