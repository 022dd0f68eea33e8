import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../../store/locate.ts';
import { readOwnJson, writeDurably } from '../../system/files.ts';

// What is ours can be told from the files alone, in any clone. What they cannot tell is kept in git's folder: whether an
// empty file, list or folder was there before us, and how it was written.

export interface Memory {
  files: Record<string, Original | undefined>;
  emptyFolders: string[];
  /** Those that we made to stay empty for now. */
  madeFolders: string[];
}

export interface Original {
  /** Null where there was no file. */
  text: string | null;
  /** What has been installed in it since. */
  parts: string[];
  /** The hash of the file as we left it. It differs once someone else has edited the file. */
  left: string;
}

export function readMemory(place: Place): Memory {
  return readOwnJson<Memory>(memoryFile(place)) ?? { files: {}, emptyFolders: [], madeFolders: [] };
}

export function writeMemory(place: Place, memory: Memory): void {
  if (Object.values(memory).flatMap(Object.values).some(Boolean))
    // Settings can hold keys.
    writeDurably(memoryFile(place), JSON.stringify(memory), (temp) => chmodSync(temp, 0o600));
  else rmSync(memoryFile(place), { force: true });
}

function memoryFile({ commonDir }: Place): string {
  return join(commonDir, 'constellation', 'install.json');
}
