import { createReadStream, readFileSync, statSync } from 'node:fs';
import { errorCode, errorMessage, InputError } from './errors.ts';
import { decodeText, isFile } from './files.ts';

const CAUSES: Record<string, string> = { ENOENT: 'does not exist', EISDIR: 'is a folder', EACCES: 'may not be read' };

/** Reads a text file that a person or an agent wrote (`-` is stdin), with its line ends made `\n`. */
export async function readTextInput(path: string, what: string, mostBytes: number, hint: string): Promise<string> {
  // An ordinary file's size is known at once. That of a pipe or a device shows only as it is read.
  if (path !== '-' && isFile(path)) return readTextFile(path, what, mostBytes, hint);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > mostBytes) break;
    }
  } catch (error) {
    throw refusal(path, what, unreadable(error), hint);
  }
  if (size > mostBytes) throw refusal(path, what, tooLarge(mostBytes), hint);
  return checkedText(Buffer.concat(chunks), path, what, hint);
}

/** The same for an ordinary file, and quick enough for thousands of them. */
export function readTextFile(path: string, what: string, mostBytes: number, hint: string): string {
  let bytes: Buffer | null;
  try {
    bytes = statSync(path).size > mostBytes ? null : readFileSync(path);
  } catch (error) {
    throw refusal(path, what, unreadable(error), hint);
  }
  if (!bytes) throw refusal(path, what, tooLarge(mostBytes), hint);
  return checkedText(bytes, path, what, hint);
}

function checkedText(bytes: Buffer, path: string, what: string, hint: string): string {
  const text = asText(bytes);
  if (text === null) throw refusal(path, what, 'is binary, or text that is not saved as UTF-8', hint);
  if (text.trim() === '') throw refusal(path, what, 'is empty', hint);
  return text.replace(/\r\n?/g, '\n');
}

function refusal(path: string, what: string, cause: string, hint: string): InputError {
  return new InputError(`The ${what} ${path === '-' ? 'on stdin' : path} ${cause}.`, hint);
}

function unreadable(error: unknown): string {
  return CAUSES[errorCode(error) ?? ''] ?? `cannot be read: ${errorMessage(error)}`;
}

function tooLarge(mostBytes: number): string {
  return `is too large: the limit is ${mostBytes / 1024} KB`;
}

function asText(bytes: Buffer): string | null {
  try {
    return bytes.includes(0) ? null : decodeText(bytes);
  } catch {
    return null;
  }
}
