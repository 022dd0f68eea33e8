import { join } from 'node:path';
import { checkOut, type Rig } from '../../checks/checkout.ts';
import type { Assignment, Evidence } from '../../checks/evidence.ts';
import { measure } from '../../checks/measure.ts';
import { noteSetupOutput } from '../../git/outfitting.ts';
import { withGitLock } from '../../git/turns.ts';
import { updateNotes } from '../../git/worktree-state.ts';
import type { Place } from '../../store/locate.ts';
import { KnownError } from '../../system/errors.ts';
import { readOwnJson, writeDurably } from '../../system/files.ts';
import { withLock } from '../../system/lock.ts';
import { runShell } from '../../system/shell.ts';
import { type Job, jobFiles, type Outcome, type Request, type Results } from './requests.ts';

const WATCH_MS = 250;
const LOCK_PATIENCE_MS = 10_000;

/** The detached process: does the task's requested job, unless another has. `abandon` must end the process. */
export function work(place: Place, id: string, abandon: () => void): Promise<void> {
  const files = jobFiles(place, id);
  return withLock(files.lock, LOCK_PATIENCE_MS, async () => {
    const request = readOwnJson<Request>(files.request);
    if (!request || readOwnJson<Outcome>(files.outcome)?.key === request.key) return;
    const { key } = request;
    setInterval(() => readOwnJson<Request>(files.request)?.key === key || abandon(), WATCH_MS).unref();
    let outcome: Outcome;
    try {
      outcome = { key, result: await run(request) };
    } catch (error) {
      if (!(error instanceof KnownError)) throw error;
      outcome = { key, error: error.message, hint: error.hint };
    }
    writeDurably(files.outcome, JSON.stringify(outcome));
  });
}

/** Measures once the task's checkout is free, and one of the `test.concurrency` turns. */
export function measureInTurn(rig: Rig, assignment: Assignment, fresh = false): Promise<Evidence> {
  const turns = Array.from({ length: rig.settings.test.concurrency }, (_, index) =>
    join(rig.place.stateDir, `checks-${index}.lock`),
  );
  return withCheckout(rig, () => withLock(turns, Number.POSITIVE_INFINITY, () => measure(rig, assignment, fresh)));
}

function withCheckout<Result>({ place, lock }: Rig, work: () => Promise<Result>): Promise<Result> {
  return withGitLock(place, lock, Number.POSITIVE_INFINITY, work);
}

function run({ job }: Request): Promise<Results[keyof Results]> {
  return job.kind === 'measure' ? measureInTurn(job.rig, job.assignment) : setUp(job);
}

async function setUp({ rig, folder, line, key, base }: Job & { kind: 'setup' }): Promise<Results['setup']> {
  const result = await noteSetupOutput(folder, () => runShell(line, folder, rig.settings.test.timeoutSeconds));
  if (result.exitCode === 0) updateNotes(folder, { setupKey: key });
  if (result.exitCode === 0 || !base) return result;
  const failedOnBase = await withCheckout(rig, () => checkOut(rig, { commit: base }));
  return { ...result, worksOnBase: !failedOnBase };
}
