import { watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Place } from '../store/locate.ts';

const SETTLE_MS = 20;

/**
 * Calls `onChange` soon after the board is written, damaged or removed, once for a burst. Returns the way to stop.
 * It watches the folder, since a watch on the file goes deaf when a write renames another over it.
 */
export function watchBoard({ boardFile }: Place, onChange: () => void): () => void {
  let pending: NodeJS.Timeout | undefined;
  const watcher = watch(dirname(boardFile), (_event, name) => {
    if (name !== null && name !== basename(boardFile)) return;
    pending ??= setTimeout(() => {
      pending = undefined;
      onChange();
    }, SETTLE_MS);
  });
  return () => {
    watcher.close();
    clearTimeout(pending);
  };
}
