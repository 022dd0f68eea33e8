import { readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gitEntries } from '../git/git.ts';
import { errorMessage } from '../system/errors.ts';
import { isFile } from '../system/files.ts';
import { shellLine } from '../system/quote.ts';
import { describeEnd } from '../system/shell.ts';
import { checkOut, type Rig, runInCheckout, type Variant } from './checkout.ts';
import { parseCoverage } from './coverage-report.ts';
import type { ReportSite } from './formats/report-paths.ts';
import { parseJUnit } from './junit.ts';
import type { Coverage, TestCase } from './test-case.ts';

export interface SuiteRun {
  cases: TestCase[];
  /** Why this run cannot pass, whatever its tests say. */
  problem?: { kind: 'setup' | 'empty' | 'broken'; text: string };
  output: string;
  /** The report, or why there is none. Absent where none was asked for. */
  coverage?: Coverage | string;
  /** Tests that failed once and passed once. */
  flaky?: string[];
  /** Ids that another run of the same commit did not repeat. */
  changingNames?: string[];
}

/** node:test, mocha and jest write no report where no file matches. */
const FOUND_NO_TESTS = /^Could not find '|No test(s| files) found/m;
const LARGEST_REPORT_MB = 200;
/** Beyond this a shell line no longer fits every system. */
const LONGEST_LINE = 8000;

/** Runs the whole suite on the variant or, through `test.select` where that can be used, only `files`. */
export async function runSuite(rig: Rig, variant: Variant, files?: string[]): Promise<SuiteRun> {
  const { test } = rig.settings;
  const failedSetup = await checkOut(rig, variant);
  if (failedSetup) {
    const text = `the set-up \`${rig.settings.setup}\` ${describeEnd(failedSetup)}`;
    return { cases: [], problem: { kind: 'setup', text }, output: failedSetup.output };
  }
  // A report that the commit holds, or that the set-up wrote, is not this run's.
  for (const pattern of test.lcov ? [test.junit, test.lcov] : [test.junit]) {
    for (const path of await findReports(rig, pattern)) rmSync(join(rig.folder, path));
  }
  const selection = files && selectLine(rig, files);
  const result = await runInCheckout(rig, selection || (test.command ?? ''));
  const run: SuiteRun = { cases: [], output: result.output };
  const ending = `the test command ${describeEnd(result)}`;
  if (result.timedOut) return { ...run, problem: { kind: 'broken', text: ending } };
  try {
    run.cases = (await readReports(rig, test.junit, parseJUnit)).flat();
  } catch (error) {
    const kind = FOUND_NO_TESTS.test(result.output) ? 'empty' : 'broken';
    return { ...run, problem: { kind, text: `${ending}. ${errorMessage(error)}` } };
  }
  if (run.cases.every(({ status }) => status === 'skipped')) {
    run.problem = { kind: 'empty', text: `no test ran, according to ${test.junit}` };
  } else if (result.exitCode !== 0 && !run.cases.some(({ status }) => status === 'failed')) {
    run.problem = { kind: 'broken', text: `${ending}, and no failing test explains that` };
  }
  if (test.lcov && !files)
    run.coverage = await readReports(rig, test.lcov, parseCoverage).then(mergeCoverage, errorMessage);
  return run;
}

/** Some or all of the test files did not load or compile. */
export function didNotLoad({ problem, cases }: SuiteRun): boolean {
  return problem !== undefined || cases.some(({ loadFailure }) => loadFailure);
}

/** The line that runs only these files, or null where the whole suite has to run instead. */
export function selectLine({ settings }: Rig, files: string[]): string | null {
  const words = shellLine(files.map((file) => (/^[-@+]/.test(file) ? `./${file}` : file)));
  if (!settings.test.select || files.length === 0 || words.length > LONGEST_LINE) return null;
  return settings.test.select.replaceAll('{files}', () => words);
}

async function readReports<Content>(
  rig: Rig,
  pattern: string,
  parse: (text: string, site: ReportSite) => Content,
): Promise<Content[]> {
  const paths = await findReports(rig, pattern);
  if (paths.length === 0) throw new Error(`It wrote no ${pattern}`);
  const root = realpathSync(rig.folder);
  const exists = (path: string): boolean => isFile(join(root, path));
  return paths.map((reportPath) => {
    if (statSync(join(root, reportPath)).size > LARGEST_REPORT_MB * 2 ** 20) {
      throw new Error(`${reportPath} is over the limit of ${LARGEST_REPORT_MB} MB`);
    }
    return parse(new TextDecoder().decode(readFileSync(join(root, reportPath))), { root, reportPath, exists });
  });
}

async function findReports({ folder }: Rig, pattern: string): Promise<string[]> {
  const outsidePackages = ':(glob,exclude)**/node_modules/**';
  const paths = /[*?]/.test(pattern)
    ? await gitEntries(folder, [
        'ls-files',
        '--cached',
        '--others',
        '--exclude=node_modules',
        '-z',
        '--',
        `:(glob)${pattern}`,
        outsidePackages,
      ])
    : [pattern];
  return paths.filter((path) => isFile(join(folder, path)));
}

function mergeCoverage(reports: Coverage[]): Coverage {
  const merged: Coverage = {};
  for (const [file, lines] of reports.flatMap(Object.entries<Record<number, number>>)) {
    merged[file] ??= {};
    for (const [line, hits] of Object.entries(lines))
      merged[file][Number(line)] = (merged[file][Number(line)] ?? 0) + hits;
  }
  return merged;
}
