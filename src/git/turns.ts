import { rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Place } from '../store/locate.ts';
import { readIfPresent } from '../system/files.ts';
import { withLock } from '../system/lock.ts';
import { isMark, OWN_MARK } from './git.ts';
import { clearSharedLocks } from './locks.ts';

// A process that is killed frees its lock at once, but its gits work on, or die and leave locks of their own.
// So whoever runs git under a lock leaves a note beside it for that time, and the next to find one clears up first.

/** How long the gits of a killed process get to finish by themselves. */
const GRACE_MS = 3000;
const POLL_MS = 25;

/** `withLock`, for work that runs git. */
export function withGitLock<Result>(
  place: Place,
  lock: string,
  patienceMs: number,
  work: () => Promise<Result>,
): Promise<Result> {
  return withLock(lock, patienceMs, () => takeOver(place, lock, work));
}

/** The caller holds `lock`. `work` is told whether the last holder was killed. */
export async function takeOver<Result>(
  place: Place,
  lock: string,
  work: (wasKilled: boolean) => Promise<Result>,
): Promise<Result> {
  const note = `${lock}.holder`;
  const mark = readIfPresent(note)?.toString();
  const wasKilled = mark !== undefined;
  if (wasKilled) {
    // A power cut may leave the note empty, and every process would match that.
    if (isMark(mark)) await outlast(mark);
    await clearSharedLocks(place.commonDir, statSync(note).mtimeMs);
  }
  writeFileSync(note, OWN_MARK);
  try {
    return await work(wasKilled);
  } finally {
    rmSync(note, { force: true });
  }
}

async function outlast(mark: string): Promise<void> {
  const { endMarkedProcesses, markedProcesses } = await import('../system/strays.ts');
  for (const deadline = Date.now() + GRACE_MS; markedProcesses(mark).length > 0; await sleep(POLL_MS)) {
    if (Date.now() > deadline) return endMarkedProcesses(mark);
  }
}
