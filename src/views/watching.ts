import { watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Place } from '../store/locate.ts';
import { allStalls } from '../store/stalls.ts';

const SETTLE_MS = 20;
const STALL_POLL_MS = 500;

/**
 * Calls `onChange` soon after the board is written, damaged or removed, or a stall begins or ends; once for a burst.
 * Returns the way to stop.
 */
export function watchBoard(place: Place, onChange: () => void): () => void {
  let pending: NodeJS.Timeout | undefined;
  const announce = (): void => {
    pending ??= setTimeout(() => {
      pending = undefined;
      onChange();
    }, SETTLE_MS);
  };
  // A watch on the file itself goes deaf when a write renames another over it.
  const watcher = watch(dirname(place.boardFile), (_event, name) => {
    if (name === null || name === basename(place.boardFile)) announce();
  });
  // A runner that is killed changes no file, so no watch would tell.
  let stalls = allStalls(place).join();
  const poll = setInterval(() => {
    const before = stalls;
    stalls = allStalls(place).join();
    if (stalls !== before) announce();
  }, STALL_POLL_MS);
  return () => {
    watcher.close();
    clearInterval(poll);
    clearTimeout(pending);
  };
}
