import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode } from './errors.ts';

/** Afterwards the file holds either what it held before or all of `content`, even across a power cut. */
export function writeDurably(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  // write-file-atomic ignores a short write, as on a full disk, so the hook fills the file instead.
  writeFileAtomic.sync(path, null as unknown as string, { tmpfileCreated: (temp) => writeFileSync(temp, content) });
  syncFolder(dirname(path));
}

export function readIfPresent(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return null;
    throw error;
  }
}

/** For files that only we write. */
export function readOwnJson<Content>(path: string): Content | null {
  const bytes = readIfPresent(path);
  return bytes && (JSON.parse(bytes.toString()) as Content);
}

/** UTF-8, with or without a byte-order mark. Throws on anything else. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
}

function syncFolder(path: string): void {
  if (process.platform === 'win32') return;
  const folder = openSync(path, 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
