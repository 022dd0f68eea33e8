import { createReadStream } from 'node:fs';
import { errorCode, errorMessage, InputError } from './errors.ts';
import { decodeText } from './files.ts';

const CAUSES: Record<string, string> = { ENOENT: 'does not exist', EISDIR: 'is a folder', EACCES: 'may not be read' };

/** Reads a text file that a person or an agent wrote (`-` is stdin), with its line ends made `\n`. */
export async function readTextInput(path: string, what: string, mostBytes: number, hint: string): Promise<string> {
  const refuse = (cause: string): InputError =>
    new InputError(`The ${what} ${path === '-' ? 'on stdin' : path} ${cause}.`, hint);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > mostBytes) break;
    }
  } catch (error) {
    throw refuse(CAUSES[errorCode(error) ?? ''] ?? `cannot be read: ${errorMessage(error)}`);
  }
  if (size > mostBytes) throw refuse(`is too large: the limit is ${mostBytes / 1024} KB`);
  const text = asText(Buffer.concat(chunks));
  if (text === null) throw refuse('is binary, or text that is not saved as UTF-8');
  if (text.trim() === '') throw refuse('is empty');
  return text.replace(/\r\n?/g, '\n');
}

function asText(bytes: Buffer): string | null {
  try {
    return bytes.includes(0) ? null : decodeText(bytes);
  } catch {
    return null;
  }
}
