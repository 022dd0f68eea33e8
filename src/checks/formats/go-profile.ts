import type { LineHits } from './line-hits.ts';
import type { ReportPaths } from './report-paths.ts';

const BLOCK = /^(.+):(\d{1,9})\.\d+,(\d{1,9})\.\d+ (\d+) (\d+)$/;
/** A real block takes some 60 bytes to span a few lines. Blocks may span one for each byte, and this many more. */
const SPARE_LINES = 200_000;
/** How many segments a module's name may have. */
const DEPTHS = Array.from({ length: 32 }, (_, depth) => depth);

/** Reads what `go test -coverprofile` writes: one block of statements a line, its file named by import path. */
export function readGoProfile(text: string, paths: ReportPaths, what: string): LineHits[] {
  if (!text.endsWith('\n')) throw new Error(`${what} is cut off: its last line is not finished`);
  const files = new Map<string, LineHits['lines']>();
  let allowance = text.length + SPARE_LINES;
  for (const [index, row] of text.split(/\r?\n/).entries()) {
    if (row.trim() === '' || row.startsWith('mode:')) continue;
    const [, name, ...numbers] = BLOCK.exec(row.trim()) ?? [];
    const [first = 0, last = 0, statements = 0, hits = 0] = numbers.map(Number);
    if (name === undefined) throw new Error(`${what} is invalid at line ${index + 1}: ${row.slice(0, 80)}`);
    allowance -= Math.max(0, last - first);
    if (allowance < 0) throw new Error(`${what} spans more lines than a report of its size can, at line ${index + 1}`);
    const lines = files.get(name) ?? [];
    if (statements > 0) for (let line = first; line <= last; line++) lines.push([line, hits]);
    files.set(name, lines);
  }
  const depth = modulePathDepth([...files.keys()], paths);
  // The other modules of a workspace may have names of another length.
  return [...files].map(([name, lines]) => ({
    file: paths.findFirst([depth, ...DEPTHS].map((count) => dropSegments(name, count))),
    lines,
  }));
}

/** How many leading segments are the module's name: the number that leads to the most real files. */
function modulePathDepth(names: string[], paths: ReportPaths): number {
  const found = DEPTHS.map((depth) => names.filter((name) => paths.find(dropSegments(name, depth))).length);
  return found.indexOf(Math.max(...found));
}

function dropSegments(path: string, count: number): string {
  return path.split('/').slice(count).join('/');
}
