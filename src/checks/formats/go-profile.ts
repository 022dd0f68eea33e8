import type { LineHits } from './line-hits.ts';
import type { ReportPaths } from './place.ts';

const BLOCK = /^(.+):(\d+)\.\d+,(\d+)\.\d+ (\d+) (\d+)$/;
const MAX_BLOCK_LINES = 1_000_000;

/** Reads what `go test -coverprofile` writes: one block of statements a line, its file named by import path. */
export function readGoProfile(text: string, paths: ReportPaths, what: string): LineHits[] {
  if (!text.endsWith('\n')) throw new Error(`${what} is cut off: its last line is not finished`);
  const files = new Map<string, LineHits['lines']>();
  for (const [index, row] of text.split(/\r?\n/).entries()) {
    if (row.trim() === '' || row.startsWith('mode:')) continue;
    const [, name, ...numbers] = BLOCK.exec(row.trim()) ?? [];
    const [first = 0, last = 0, statements = 0, hits = 0] = numbers.map(Number);
    if (name === undefined || last - first > MAX_BLOCK_LINES) {
      throw new Error(`${what} is invalid at line ${index + 1}: ${row.slice(0, 80)}`);
    }
    const lines = files.get(name) ?? [];
    if (statements > 0) for (let line = first; line <= last; line++) lines.push([line, hits]);
    files.set(name, lines);
  }
  const depth = modulePathDepth([...files.keys()], paths);
  return [...files].map(([name, lines]) => {
    // The other modules of a workspace may have names of another length.
    const otherDepths = name.split('/').map((_, count) => count);
    return { file: paths.findFirst([depth, ...otherDepths].map((count) => dropSegments(name, count))), lines };
  });
}

/** How many leading segments are the module's name: the number that leads to the most real files. */
function modulePathDepth(names: string[], paths: ReportPaths): number {
  const deepest = names.reduce((most, name) => Math.max(most, name.split('/').length), 0);
  const found = Array.from(
    { length: deepest },
    (_, depth) => names.filter((name) => paths.find(dropSegments(name, depth))).length,
  );
  return found.indexOf(Math.max(...found));
}

function dropSegments(path: string, count: number): string {
  return path.split('/').slice(count).join('/');
}
