import {
  appendFileSync,
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { errorCode } from './errors.ts';

const PIECE_BYTES = 2 ** 18;

/** Afterwards the file holds either what it held before or all of `content`, even across a power cut. */
export function writeDurably(
  path: string,
  content: string | Uint8Array | Uint8Array[],
  onTemp?: (temp: string) => void,
): void {
  mkdirSync(dirname(path), { recursive: true });
  // write-file-atomic ignores a short write, as on a full disk, so the hook fills the file instead.
  const fill = (temp: string): void => {
    onTemp?.(temp);
    for (const piece of [content].flat()) appendFileSync(temp, piece);
  };
  writeFileAtomic.sync(path, null as unknown as string, { tmpfileCreated: fill });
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

/** Compares piece by piece, so that a large file is not held in memory twice. */
export function holdsExactly(path: string, bytes: Buffer): boolean {
  if (statSync(path, { throwIfNoEntry: false })?.size !== bytes.length) return false;
  const file = openSync(path, 'r');
  try {
    const piece = Buffer.allocUnsafe(Math.min(bytes.length, PIECE_BYTES));
    for (let start = 0; start < bytes.length; ) {
      const length = readSync(file, piece, 0, Math.min(piece.length, bytes.length - start), start);
      if (length === 0 || bytes.compare(piece, 0, length, start, start + length) !== 0) return false;
      start += length;
    }
    return true;
  } finally {
    closeSync(file);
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

/** For any text, such as a test's name: `statSync` alone throws on a path that is too long. */
export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

/** The real path, or just the absolute one where nothing is there. */
export function withoutLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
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
