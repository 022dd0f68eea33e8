import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Checkout, findCheckout } from '../store/locate.ts';
import { liveGits } from './processes.ts';

// Git's locks are plain files, which a git that is killed leaves behind. Nothing in one says whose it is.

/** Programs with a git library of their own cannot be seen, but hold a lock for less than this. */
const SETTLING_MS = 1000;
const PATIENCE_MS = 5000;
const POLL_MS = 25;

/** Clears the dead locks of one of the board's worktrees, and of these refs. */
export async function clearGitLocks(folder: string, refs: string[] = []): Promise<void> {
  const checkout = findCheckout(folder);
  if (checkout?.root !== folder) return;
  const { gitDir, commonDir } = checkout;
  const own = readdirSync(gitDir).filter((name) => name.endsWith('.lock'));
  await removeIfDead(
    own.map((name) => join(gitDir, name)),
    (other) => other.gitDir === gitDir,
  );
  await clearRefLocks(commonDir, refs);
}

export function clearRefLocks(commonDir: string, refs: string[]): Promise<void> {
  const locks = refs.map((ref) => join(commonDir, `${ref}.lock`));
  return removeIfDead(locks, (other) => other.commonDir === commonDir);
}

/** Clears the dead locks that a git of ours may have taken `since` then, on files that the user's git needs too. */
export function clearSharedLocks(commonDir: string, since: number): Promise<void> {
  const refs = readdirSync(join(commonDir, 'refs'), { recursive: true, encoding: 'utf8' })
    .filter((path) => /^(remotes|(heads.)?constellation)[/\\].*\.lock$/.test(path))
    .map((path) => join('refs', path));
  const locks = ['config.lock', 'packed-refs.new', 'packed-refs.lock', ...refs].map((path) => join(commonDir, path));
  return removeIfDead(
    locks.filter((lock) => writtenAt(lock) >= since),
    (other) => other.commonDir === commonDir,
  );
}

/** A lock is dead if it has outlasted every git that could have made it. Any other is left for git to complain of. */
async function removeIfDead(locks: string[], mayHold: (checkout: Checkout) => boolean): Promise<void> {
  const found = new Map(locks.map((lock) => [lock, writtenAt(lock)] as const).filter(([, time]) => time > 0));
  const unchanged = (): string[] => [...found].flatMap(([lock, time]) => (writtenAt(lock) === time ? lock : []));
  if (found.size === 0) return;
  const start = Date.now();
  const settled = Math.min(start, Math.max(...found.values())) + SETTLING_MS;
  for (let suspects = liveGits(mayHold); suspects.length > 0 || Date.now() < settled; ) {
    if (unchanged().length === 0 || Date.now() > start + PATIENCE_MS) return;
    await sleep(POLL_MS);
    suspects = liveGits(mayHold).filter((pid) => suspects.includes(pid));
  }
  for (const lock of unchanged()) rmSync(lock, { force: true });
}

/** 0 where there is no such file. */
function writtenAt(file: string): number {
  // With reftable, `refs/heads` is a file, and `statSync` alone would throw.
  return (existsSync(file) && statSync(file, { throwIfNoEntry: false })?.mtimeMs) || 0;
}
