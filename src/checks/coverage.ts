import { groupBy } from '../core/groups.ts';
import { some } from '../core/phrases.ts';
import type { AddedLine } from '../git/diffs.ts';
import type { TestSettings } from '../store/settings.ts';
import { percent, uncoveredPlaces } from './coverage-figures.ts';
import type { CoverageResult, Fault } from './evidence.ts';
import { isToolConfiguration, languageOf, testFileMatcher } from './file-kinds.ts';
import type { Coverage } from './test-case.ts';

const COMMENT = /^\s*\*(\s(?!.*\*\/).*)?$|^\s*\*.*?\*\/|^\s*\*\/|\/\*.*?(\*\/|$)|(^|\s)\/\/.*/g;
const NO_CODE = /^[\s{}()[\];,]*$|^\s*(export \{\}|['"]use strict['"]);?\s*$|^#!/;
const STRING = /'[^']*'|"[^"]*"/g;
/** In these languages a file may only declare, and then no report has it. Each pattern finds a line that does more. */
const RUNS_SOMETHING: [file: RegExp, line: RegExp][] = [
  [
    /\.[cm]?tsx?$/,
    /^(?!\s*(export )?declare\b).*\b(function|const|let|var|class|enum|new|return|if|for|while|switch|throw|await)\b(?!\??:)|export default|^\s*[\w.]+(\(.*\);?\s*$|\s*([-+*/|&?]*=[^>]|\+\+|--))/,
  ],
  [/\.go$/, /^func\b|\b(return|if|for|switch|defer)\b|:=|^\s*[\w.]+\(.*\)$/],
  [/\.rs$/, /\bfn\b.*[^;]$|\b(let|return|if|for|while|match)\b|^\s*[\w.:]+!?\(.*\);$/],
];
const IGNORE_MARK = /\b(c8|v8|istanbul) ignore\b|node:coverage (disable|ignore)|pragma: no cover|LCOV_EXCL/;

/** The added lines that tests are expected to run. */
export function sourceLines(added: AddedLine[], test: TestSettings): AddedLine[] {
  const isTest = testFileMatcher(test);
  const files = new Set(added.map(({ file }) => file));
  const sources = new Set([...files].filter((file) => languageOf(file) && !isTest(file)));
  return added.filter(({ file }) => sources.has(file));
}

export function measureCoverage(lines: AddedLine[], report: Coverage, required: number): CoverageResult {
  // A script in another language than the tests' can never appear in their report.
  const languages = new Set(Object.keys(report).map(languageOf));
  const code = lines
    .map((line) => ({ ...line, text: withoutComments(line) }))
    .filter(({ text }) => !NO_CODE.test(text));
  const counted = [...groupBy(code, ({ file }) => [file])].flatMap(([file, added]) => {
    const hits = report[file];
    // Once tests load it, it is the product's code, whatever it is called.
    if (isToolConfiguration(file) && !Object.values(hits ?? {}).some(Boolean)) return [];
    if (hits) return added.filter(({ number }) => hits[number] !== undefined);
    return languages.has(languageOf(file)) && added.some(runsSomething) ? added : [];
  });
  const missed = counted.filter(({ file, number }) => !report[file]?.[number]);
  return {
    covered: counted.length - missed.length,
    total: counted.length,
    required,
    uncovered: [...groupBy(missed, ({ file }) => [file])].map(([file, lines]) => ({
      file,
      lines: lines.map(({ number }) => number),
    })),
  };
}

function withoutComments({ file, text }: AddedLine): string {
  return text
    .trimEnd()
    .replace(/\.(py|rb)$/.test(file) ? /^\s*#.*/s : COMMENT, '')
    .trimEnd();
}

function runsSomething({ file, text }: AddedLine): boolean {
  return RUNS_SOMETHING.find(([extension]) => extension.test(file))?.[1].test(text.replace(STRING, "''")) ?? true;
}

export function coverageFault(coverage: CoverageResult): Fault | undefined {
  if (coverage.covered * 100 >= coverage.required * coverage.total) return undefined;
  const places = uncoveredPlaces(coverage);
  return {
    of: 'author',
    reason: `Tests run ${percent(coverage)}% of the changed lines, and ${coverage.required}% is required. Not run: ${some(places)}.`,
    detail: `No test runs these changed lines:\n${some(places, 100, '\n')}`,
  };
}

/** Files where the change tells the coverage tool to look away. */
export function filesWithIgnoreMarks(lines: AddedLine[]): string[] {
  return [...new Set(lines.filter(({ text }) => IGNORE_MARK.test(text)).map(({ file }) => file))];
}
