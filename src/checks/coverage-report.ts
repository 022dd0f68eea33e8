import { readGoProfile } from './formats/go-profile.ts';
import { readJacoco } from './formats/jacoco.ts';
import { readLcovRecords } from './formats/lcov-records.ts';
import type { LineHits } from './formats/line-hits.ts';
import { ReportPaths, type ReportSite } from './formats/report-paths.ts';
import type { Coverage } from './test-case.ts';

/**
 * The line hits of one coverage report: lcov, or what Go and Maven write without a converter (a cover profile,
 * JaCoCo's XML). Throws where the report is empty, cut off or about other code.
 */
export function parseCoverage(text: string, site: ReportSite): Coverage {
  const what = `The coverage report ${site.reportPath}`;
  const start = text.trimStart();
  if (start === '') throw new Error(`${what} is empty`);
  const read = start.startsWith('mode:') ? readGoProfile : start.startsWith('<') ? readJacoco : readLcovRecords;
  const coverage = merge(read(start, new ReportPaths(site), what));
  if (Object.keys(coverage).length === 0) throw new Error(`${what} measures no file of this checkout`);
  return coverage;
}

function merge(records: LineHits[]): Coverage {
  const files = new Map<string, Record<number, number>>();
  for (const { file, lines } of records) {
    if (file === null) continue;
    const total = files.get(file) ?? {};
    for (const [line, hits] of lines) total[line] = (total[line] ?? 0) + hits;
    files.set(file, total);
  }
  return Object.fromEntries(files);
}
