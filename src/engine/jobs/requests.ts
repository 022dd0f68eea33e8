import { spawn } from 'node:child_process';
import { closeSync, openSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Rig } from '../../checks/checkout.ts';
import type { Assignment, Evidence } from '../../checks/evidence.ts';
import type { Task } from '../../core/schema.ts';
import type { Place } from '../../store/locate.ts';
import { readTask } from '../../store/read.ts';
import { recordFile } from '../../store/records.ts';
import { Blocked } from '../../system/errors.ts';
import { readIfPresent, readOwnJson, writeDurably } from '../../system/files.ts';
import { hash } from '../../system/hash.ts';
import { selfCommand } from '../../system/installation.ts';
import { tryAcquire } from '../../system/lock.ts';
import type { ShellResult } from '../../system/shell.ts';
import type { Context } from '../context.ts';

// Set-up and tests can take longer than a harness lets a command live, so a detached worker does them.
// It never writes the board: it leaves an outcome, which whichever call comes next picks up.

export type Job =
  /** `base` is the commit to try where the set-up fails. */
  | { kind: 'setup'; rig: Rig; folder: string; line: string; key: string; base?: string }
  | { kind: 'measure'; rig: Rig; assignment: Assignment };

export interface Results {
  setup: ShellResult & { worksOnBase?: boolean };
  measure: Evidence;
}

export interface Request {
  key: string;
  job: Job;
}

export type Outcome = { key: string } & ({ result: Results[Job['kind']] } | { error: string; hint: string });

/** The call's time is up, and the job goes on. */
export class StillRunning extends Error {}

/** A person's decision has made the job pointless. */
export class Withdrawn extends Error {}

/** How long a worker may take to notice that its job was withdrawn. */
export const WORKER_GRACE_MS = 2000;
const POLL_MS = 50;
const MOST_STARTS = 2;

export function jobFiles(place: Place, id: string): Record<'request' | 'outcome' | 'lock' | 'log', string> {
  const file = (name: string): string => recordFile(place, { id }, name);
  return { request: file('job.json'), outcome: file('job-outcome.json'), lock: file('job.lock'), log: file('job.log') };
}

/** Starts the job, or joins it where an earlier call has. The caller holds the task's lock. */
export async function awaitJob<Kind extends Job['kind']>(
  context: Context,
  task: Task,
  job: Job & { kind: Kind },
): Promise<Results[Kind]> {
  const files = jobFiles(context.place, task.id);
  const request: Request = { key: hash([job, task.epoch]), job };
  const isRequested = (): boolean => readOwnJson<Request>(files.request)?.key === request.key;
  if (!isRequested()) {
    rmSync(files.outcome, { force: true });
    writeDurably(files.request, JSON.stringify(request));
    // A person who decided just now found no request to withdraw.
    if ((await readTask(context.place, task.id)).epoch !== task.epoch) withdrawJob(context.place, task.id);
  }
  let worker: Promise<void> | null = null;
  for (let starts = 0; ; ) {
    // Asked first: a worker writes its outcome before it lets go of the lock.
    const isIdle = !worker && isFree(files.lock);
    const outcome = readOwnJson<Outcome>(files.outcome);
    if (outcome?.key === request.key) {
      withdrawJob(context.place, task.id);
      // It holds output that is not yet redacted.
      rmSync(files.outcome, { force: true });
      if ('error' in outcome) throw new Blocked(outcome.error, outcome.hint);
      return outcome.result as Results[Kind];
    }
    if (!isRequested()) throw new Withdrawn();
    if (isIdle) {
      if (starts++ === MOST_STARTS) throw workerDied(files.log);
      worker = startWorker(context.place, task.id, files.log).then(() => {
        worker = null;
      });
    }
    if (Date.now() >= context.deadline) throw new StillRunning();
    await Promise.race([sleep(POLL_MS), ...(worker ? [worker] : [])]);
  }
}

/** A worker whose request has gone ends itself, and its children with it. */
export function withdrawJob(place: Place, id: string): void {
  rmSync(jobFiles(place, id).request, { force: true });
}

function isFree(lock: string): boolean {
  const release = tryAcquire(lock);
  release?.();
  return release !== null;
}

/** Resolves when the worker has gone. execa would end it together with us. */
function startWorker(place: Place, id: string, log: string): Promise<unknown> {
  const [program, ...args] = selfCommand();
  const output = openSync(log, 'w');
  const child = spawn(program, [...args, 'work', id, '--board', place.boardFile], {
    cwd: place.root,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  child.unref();
  return new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
}

function workerDied(log: string): Blocked {
  const said = readIfPresent(log)?.toString().trim().slice(-600);
  return new Blocked(
    `The process that runs set-up and checks ended twice without a result. ${said}`.trim(),
    'Look for a lack of memory or disk, then run the same command again.',
  );
}
