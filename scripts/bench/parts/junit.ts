import { beyond, having, ran } from '../../../src/checks/compare.ts';
import { parseJUnit } from '../../../src/checks/junit.ts';
import { interleaved } from '../timing.ts';

export async function run(): Promise<void> {
  console.log(`Reading and comparing two JUnit reports of 50,000 tests: ${timeComparison(50_000).toFixed(0)} ms`);
}

/** Milliseconds to read two JUnit reports of this many tests, and find what newly fails and what has gone. */
function timeComparison(tests: number): number {
  const [before = '', after = ''] = [tests, tests - 1].map(junit);
  const place = { root: '/checkout', reportPath: 'junit.xml', exists: (): boolean => true };
  const compare = (): void => {
    const [base, head] = [parseJUnit(before, place), parseJUnit(after, place)];
    const faults = [
      ...beyond(having('failed', head), having('failed', base)),
      ...beyond(having('passed', base), ran(head)),
    ];
    if (faults.length !== 1) throw new Error(`Expected one missing test, and found ${faults.length}`);
  };
  return interleaved(3, [compare])[0] ?? Number.NaN;
}

function junit(tests: number): string {
  const cases = Array.from({ length: tests }, (_, index) => {
    const file = `test/part-${Math.floor(index / 50)}.test.ts`;
    return `<testcase classname="${file}" name="a suite &gt; handles case number ${index}" time="0.001"></testcase>`;
  });
  return `<testsuites><testsuite name="all">\n${cases.join('\n')}\n</testsuite></testsuites>`;
}
