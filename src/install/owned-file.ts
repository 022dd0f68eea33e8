import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Blocked } from '../system/errors.ts';
import { readIfPresent, writeDurably } from '../system/files.ts';
import { hash } from '../system/hash.ts';

// A file that is ours as a whole. Its first line holds a checksum of the rest, so any clone can tell an edit.

export interface Change {
  /** From the root of the checkout. */
  file: string;
  change: 'created' | 'updated' | 'unchanged' | 'removed' | 'absent';
}

export function writeOwnedFile(root: string, file: string, content: string, force = false): Change {
  const before = readOwnedFile(root, file);
  if (before === stamped(content)) return { file, change: 'unchanged' };
  if (before !== null && !force) requireUnedited(file, before, 'overwrite');
  writeDurably(join(root, file), stamped(content));
  return { file, change: before === null ? 'created' : 'updated' };
}

/** Folders that held nothing else go with it. */
export function removeOwnedFile(root: string, file: string, force = false): Change {
  const before = readOwnedFile(root, file);
  if (before === null) return { file, change: 'absent' };
  if (!force) requireUnedited(file, before, 'remove');
  rmSync(join(root, file));
  for (let folder = dirname(file); folder !== '.' && isEmpty(join(root, folder)); folder = dirname(folder))
    rmdirSync(join(root, folder));
  return { file, change: 'removed' };
}

/** Line ends that git has converted are no edit. */
export function readOwnedFile(root: string, file: string): string | null {
  return readIfPresent(join(root, file))?.toString().replaceAll('\r\n', '\n') ?? null;
}

function stamped(content: string): string {
  return `# Written by \`constellation install\`, which leaves it alone once it is edited. Checksum: ${hash(content)}\n${content}`;
}

function requireUnedited(file: string, text: string, verb: string): void {
  if (text === stamped(text.slice(text.indexOf('\n') + 1))) return;
  throw new Blocked(
    `${file} was edited, or was not written by Constellation, so it is left as it is.`,
    `Keep what you need from it, then add --force to ${verb} it.`,
  );
}

function isEmpty(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).length === 0;
}
