import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';
import type { Place } from './locate.ts';

// A call that is blocked, or a runner that is killed, leaves the board as it was, so its task would look busy for ever.
// These notes are only shown; no step depends on them.

const PREFIX = 'stall.';

/** Why nobody is at work on the task, whatever runs the board has open. */
export function stallOf(place: Place, task: string): string | undefined {
  const blocked = readNote(place, task, 'blocked');
  return blocked || (hasLostRunner(place, task) ? 'Its runner was interrupted.' : undefined);
}

/** Each stalled task, with the reason. */
export function allStalls(place: Place): string[] {
  const notes = existsSync(place.stateDir) ? readdirSync(place.stateDir).filter((name) => name.startsWith(PREFIX)) : [];
  return notes.flatMap((name) => {
    const [, task = ''] = name.split('.');
    const reason = stallOf(place, task);
    return reason ? `${task}: ${reason}` : [];
  });
}

export function noteBlocked(place: Place, task: string, reason: string): void {
  try {
    writeFileSync(noteFile(place, task, 'blocked'), reason);
  } catch {
    // A full or read-only disk may be the very cause, and that is the error to report.
  }
}

/** Returns what to call when the runner has come to an end by itself. */
export function noteRunner(place: Place, task: string): () => void {
  const file = noteFile(place, task, 'runner');
  writeFileSync(file, String(process.pid));
  return () => rmSync(file, { force: true });
}

export function clearStall(place: Place, task: string): void {
  if (hasLostRunner(place, task)) rmSync(noteFile(place, task, 'runner'), { force: true });
  if (readNote(place, task, 'blocked')) rmSync(noteFile(place, task, 'blocked'), { force: true });
}

function hasLostRunner(place: Place, task: string): boolean {
  const pid = Number(readNote(place, task, 'runner'));
  try {
    if (pid > 0) process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** Looks first, as most tasks have no note and a failed read is slow. */
function readNote(place: Place, task: string, kind: 'blocked' | 'runner'): string | undefined {
  const file = noteFile(place, task, kind);
  return existsSync(file) ? readIfPresent(file)?.toString() : undefined;
}

function noteFile(place: Place, task: string, kind: 'blocked' | 'runner'): string {
  return join(place.stateDir, `${PREFIX}${task}.${kind}`);
}
