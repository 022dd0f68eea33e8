import type { LineHits } from './line-hits.ts';
import type { ReportPaths } from './report-paths.ts';

const LINE_HITS = /^DA:(\d+),(-?\d+(?:\.\d+)?(?:e\+?\d+)?)(?:,.*)?$/;

export function readLcovRecords(text: string, paths: ReportPaths, what: string): LineHits[] {
  const records: LineHits[] = [];
  const rows = text.split(/\r\n?|\n/).map((row) => row.trim());
  let open: LineHits | null = null;
  for (const [index, row] of rows.entries()) {
    if (row.startsWith('SF:')) {
      if (open) throw new Error(`${what} is cut off: the record before line ${index + 1} has no end_of_record`);
      open = { file: paths.resolve(row.slice('SF:'.length).trim()), lines: [] };
    } else if (row.startsWith('DA:')) {
      const match = LINE_HITS.exec(row);
      if (!match || !open) throw new Error(`${what} is cut off or invalid at line ${index + 1}: ${row.slice(0, 80)}`);
      // V8's counters can come out below zero.
      open.lines.push([Number(match[1]), Math.max(0, Number(match[2]))]);
    } else if (row === 'end_of_record' && open) {
      records.push(open);
      open = null;
    }
  }
  if (!open && records.length === 0) throw new Error(`${what} has no lcov record (SF: ... end_of_record)`);
  if (rows.findLast((row) => row !== '' && !row.startsWith('#')) !== 'end_of_record') {
    throw new Error(`${what} is cut off: it does not end with end_of_record`);
  }
  return records;
}
