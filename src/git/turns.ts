import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Place } from '../store/locate.ts';
import { readIfPresent } from '../system/files.ts';
import { acquire, withLock } from '../system/lock.ts';
import { isMark, OWN_MARK } from './git.ts';
import { clearSharedLocks } from './locks.ts';
import { gitsAndChildren } from './processes.ts';

// A process that is killed frees its lock at once, but its gits work on, or die and leave locks of their own.
// So whoever runs git under a lock keeps a holder file beside it for that time, and the next to find one clears up first.

/** It is told whether the lock's last holder was killed. */
type Work<Result> = (wasKilled: boolean) => Promise<Result>;

/** How long the gits of a killed process get to finish by themselves. */
const GRACE_MS = 3000;
const POLL_MS = 25;
const TURN_PATIENCE_MS = 600_000;

/** For work of a kind that only one process at a time may do in a repository, whatever its task or board. */
export function inTurn<Result>(place: Place, kind: 'fetch' | 'worktrees', work: Work<Result>): Promise<Result> {
  return withGitLock(place, join(place.commonDir, 'constellation', `${kind}.lock`), TURN_PATIENCE_MS, work);
}

/** `withLock`, for work that runs git. */
export function withGitLock<Result>(
  place: Place,
  lock: string,
  patienceMs: number,
  work: Work<Result>,
): Promise<Result> {
  return withLock(lock, patienceMs, () => takeOver(place, lock, work));
}

/** As `withGitLock`, but null where another process held on past the deadline. */
export async function tryWithGitLock<Result>(
  place: Place,
  lock: string,
  deadline: number,
  work: Work<Result>,
): Promise<Result | null> {
  const release = await acquire([lock], deadline);
  return release && takeOver(place, lock, work).finally(release);
}

async function takeOver<Result>(place: Place, lock: string, work: Work<Result>): Promise<Result> {
  const holderFile = `${lock}.holder`;
  const holder = readIfPresent(holderFile)?.toString();
  const wasKilled = holder !== undefined;
  if (wasKilled) {
    const [mark = '', heldLock] = holder.split('\0');
    // A copy of a repository inherits the file, whose writer may be alive in the original.
    // And a power cut may leave it empty, which every process would match.
    if (heldLock === lock && isMark(mark)) await awaitOrEndGits(mark);
    await clearSharedLocks(place.commonDir, statSync(holderFile).mtimeMs);
  }
  writeFileSync(holderFile, `${OWN_MARK}\0${lock}`);
  try {
    return await work(wasKilled);
  } finally {
    rmSync(holderFile, { force: true });
  }
}

async function awaitOrEndGits(mark: string): Promise<void> {
  const { endProcesses, markedProcesses } = await import('../system/strays.ts');
  const find = (): number[] => gitsAndChildren(markedProcesses(mark));
  for (const deadline = Date.now() + GRACE_MS; find().length > 0; await sleep(POLL_MS)) {
    if (Date.now() > deadline) return endProcesses(find);
  }
}
