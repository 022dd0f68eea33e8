import { existsSync, type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Place } from '../store/locate.ts';
import { STALL_PREFIX } from '../store/stalls.ts';

const SETTLE_MS = 20;

/**
 * Calls `onChange` soon after the board is written, damaged or removed, or a task stalls; once for a burst.
 * Returns the way to stop.
 * It watches the folder, since a watch on the file goes deaf when a write renames another over it.
 */
export function watchBoard({ boardFile, stateDir }: Place, onChange: () => void): () => void {
  let pending: NodeJS.Timeout | undefined;
  const watchFor = (folder: string, matters: (name: string) => boolean): FSWatcher =>
    watch(folder, (_event, name) => {
      if (name !== null && !matters(name)) return;
      pending ??= setTimeout(() => {
        pending = undefined;
        onChange();
      }, SETTLE_MS);
    });
  const watchers = [watchFor(dirname(boardFile), (name) => name === basename(boardFile))];
  if (existsSync(stateDir)) watchers.push(watchFor(stateDir, (name) => name.startsWith(STALL_PREFIX)));
  return () => {
    for (const watcher of watchers) watcher.close();
    clearTimeout(pending);
  };
}
