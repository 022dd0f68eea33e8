import { writeSync } from 'node:fs';
import { printable } from '../render/escape.ts';
import { errorCode } from '../system/errors.ts';

/** Writes straight to the descriptor: setting up `process.stdout` costs a quick command a tenth of its time. */
export function print(text: string): void {
  const bytes = Buffer.from(`${text}\n`);
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(1, bytes, written);
  } catch (error) {
    // A reader that has left, such as `head`, is no error.
    if (errorCode(error) === 'EPIPE') return;
    if (errorCode(error) !== 'EAGAIN') throw error;
    // A slow reader: the stream keeps the process alive until it has drained.
    process.stdout.on('error', () => {}).write(bytes.subarray(written));
  }
}

export function tell(message: string): void {
  console.error(printable(message));
}

/** Columns as wide as their widest cell; the last is left ragged. */
export function table(rows: string[][]): string {
  const widths = rows.reduce<number[]>(
    (widest, row) => row.map((cell, index) => Math.max(cell.length, widest[index] ?? 0)),
    [],
  );
  return rows
    .map((row) =>
      row
        .map((cell, index) => (index < row.length - 1 ? cell.padEnd(widths[index] ?? 0) : cell))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function duration(seconds: number): string {
  if (seconds < 60) return `${Math.round(seconds)}s`;
  return seconds < 3600 ? `${Math.round(seconds / 60)}m` : `${(seconds / 3600).toFixed(1)}h`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}
