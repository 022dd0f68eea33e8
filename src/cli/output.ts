import { writeSync } from 'node:fs';
import { duration } from '../core/phrases.ts';
import { printable } from '../render/escape.ts';
import { errorCode } from '../system/errors.ts';

/** Descriptors whose reader was slow. All that follows goes through their stream, to keep its order. */
const draining = new Map<number, NodeJS.WriteStream>();

/** False once the reader has left, as `head` does, which is no error. */
export function print(text: string): boolean {
  return writeLine(1, text);
}

export function tell(message: string): void {
  writeLine(2, printable(message));
}

export function elapsed(since: string | number): string {
  return duration((Date.now() - new Date(since).getTime()) / 1000);
}

/** Writes straight to the descriptor: setting up `process.stdout` costs a quick command a tenth of its time. */
function writeLine(descriptor: 1 | 2, text: string): boolean {
  const bytes = Buffer.from(`${text}\n`);
  let written = 0;
  try {
    while (!draining.has(descriptor) && written < bytes.length) written += writeSync(descriptor, bytes, written);
  } catch (error) {
    if (errorCode(error) === 'EPIPE' || errorCode(error) === 'ECONNRESET') return false;
    if (errorCode(error) !== 'EAGAIN') throw error;
    // The stream keeps the process alive until it has drained.
    const stream = descriptor === 1 ? process.stdout : process.stderr;
    stream.on('error', () => draining.delete(descriptor));
    draining.set(descriptor, stream);
  }
  draining.get(descriptor)?.write(bytes.subarray(written));
  return true;
}
