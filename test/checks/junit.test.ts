import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseJUnit } from '../../src/checks/junit.ts';
import type { TestCase } from '../../src/checks/test-case.ts';

const ROOT = '/home/me/app';
const SEEDED = { seed: 20_270_102, numRuns: 200 };

function parse(xml: string, files: string[] = [], reportPath = 'junit.xml', root = ROOT): TestCase[] {
  return parseJUnit(xml, { root, reportPath, exists: (path) => files.includes(path) });
}

const suite = (name: string, body: string): string =>
  `<testsuites><testsuite name="${name}">${body}</testsuite></testsuites>`;
const escaped = (text: string): string => text.replace(/[&<"]/g, (character) => `&#${character.charCodeAt(0)};`);

describe('node:test', () => {
  test('takes suites from the nesting, and undoes the double escaping', () => {
    const xml = suite(
      'outer',
      '<testsuite name="in"><testcase name="a &amp;quot;b&amp;quot;" classname="test"/></testsuite>',
    );
    expect(parse(xml)).toEqual([
      {
        id: 'outer > in > a "b"',
        name: 'a "b"',
        suites: ['outer', 'in'],
        file: null,
        status: 'passed',
        message: '',
        loadFailure: false,
      },
    ]);
  });

  test('a failing case named by a path is a file that did not load', () => {
    const xml = `<testsuites><testcase name="${ROOT}/a.test.js" classname="test"><failure message="test failed"/></testcase></testsuites>`;
    expect(parse(xml, ['a.test.js'])).toMatchObject([{ id: 'a.test.js', file: 'a.test.js', loadFailure: true }]);
  });

  test('a test that is merely named after a file is not a load failure', () => {
    const xml =
      '<testsuites><testcase name="a.js" classname="test"><failure message="1 == 2"/></testcase></testsuites>';
    expect(parse(xml, ['a.js'])).toMatchObject([{ file: null, status: 'failed', loadFailure: false }]);
  });

  test('a todo is skipped even when it fails', () => {
    const xml = suite(
      's',
      '<testcase name="t" classname="test"><skipped type="todo"/><failure message="no"/></testcase>',
    );
    expect(parse(xml)).toMatchObject([{ status: 'skipped', message: '' }]);
  });

  test("the report's package tells namesakes apart, and a mere folder of reports does not", () => {
    const xml = suite('s', '<testcase name="t" classname="test"/>');
    const files = ['package.json', 'packages/a/package.json'];
    expect(parse(xml, files, 'packages/a/reports/junit.xml')[0]?.id).toBe('packages/a > s > t');
    expect(parse(xml, files, 'reports/junit.xml')[0]?.id).toBe('s > t');
  });
});

test.each([
  ['vitest', 'a.test.ts', 'classname="a.test.ts" name="add &gt; sums"', 'a.test.ts', ['add']],
  ['jest', 'whichever', 'classname="add &gt; in" name="sums" file="a.test.js"', 'a.test.js', ['add', 'in']],
  ['jest by default', 'undefined', 'classname=" sums" name=" sums" file="a.test.js"', 'a.test.js', []],
  ['mocha', 'Mocha Tests', `classname="add" name="sums" file="${ROOT}/test/a.js"`, 'test/a.js', ['add']],
  [
    'mocha, in a suite called test',
    'Mocha Tests',
    `classname="test" name="sums" file="${ROOT}/a.js"`,
    'a.js',
    ['test'],
  ],
  ['pytest', 'pytest', 'classname="tests.test_a.TestAdd" name="sums"', 'tests/test_a.py', ['TestAdd']],
  ['Surefire', 'x.ATest', 'classname="x.ATest$Inner" name="sums"', 'src/test/java/x/ATest.java', ['x.ATest', 'Inner']],
  ['nextest, unit', 'tiny', 'classname="tiny" name="math::tests::sums"', 'src/math.rs', ['tiny', 'math', 'tests']],
  ['nextest, integration', 'tiny::api', 'classname="tiny::api" name="sums"', 'tests/api.rs', ['tiny::api']],
])('finds the file and suites of a test from %s', (_runner, suiteName, attributes, file, suites) => {
  expect(parse(suite(suiteName, `<testcase ${attributes}/>`), [file])).toMatchObject([
    { id: [file, ...suites, 'sums'].join(' > '), name: 'sums', suites, file },
  ]);
});

test.each([
  ['vitest', 'a.test.ts', 'classname="a.test.ts" name="a.test.ts"', 'a.test.ts'],
  ['jest', 'a.test.js', 'classname="Test suite failed to run" name="a.test.js" file="a.test.js"', 'a.test.js'],
  ['pytest', 'pytest', 'classname="" name="tests.test_a"', 'tests/test_a.py'],
  ['Go', 'example.com/m', 'classname="" name="TestMain"', null],
])('marks what %s could not load', (_runner, suiteName, attributes, file) => {
  const xml = suite(suiteName, `<testcase ${attributes}><error message="FAIL [build failed]"/></testcase>`);
  expect(parse(xml, file ? [file] : [])).toMatchObject([{ file, status: 'failed', loadFailure: true }]);
});

test("prefers a package's own file to the root's of the same name", () => {
  const xml = suite('a.test.ts', '<testcase classname="a.test.ts" name="t"/>');
  expect(parse(xml, ['a.test.ts', 'pkg/package.json', 'pkg/a.test.ts'], 'pkg/junit.xml')[0]?.id).toBe(
    'pkg/a.test.ts > t',
  );
});

test('leaves alone a folder whose name only starts like the root', () => {
  expect(parse(suite('s', `<testcase name="${ROOT}-old/x ${ROOT}/x"/>`))[0]?.name).toBe(`${ROOT}-old/x x`);
});

test('a message has the type, the summary and the text, without colours', () => {
  const failure =
    '<failure type="TypeError" message="&#x1B;[31mf is not a function#x1B[0m">\u001b[2mat a.js\u0000</failure>';
  expect(parse(suite('s', `<testcase name="t">${failure}</testcase>`))[0]?.message).toBe(
    'TypeError: f is not a function\nat a.js',
  );
});

// Left to the XML parser, these line ends take longer than any test may.
test('reads a long output with carriage returns', () => {
  const [found] = parse(suite('s', `<testcase name="t"><failure>a${'\r'.repeat(1_000_000)}b</failure></testcase>`));
  expect(found?.message).toMatch(/^a\n+…\n+b$/);
});

test('a long message keeps both its ends', () => {
  const [found] = parse(suite('s', `<testcase name="t"><failure>first ${'x'.repeat(9000)} last</failure></testcase>`));
  expect(found?.message).toMatch(/^first .* last$/s);
  expect(found?.message).toHaveLength(2000);
});

test.each([
  ['empty', ' \n', /is empty/],
  ['cut-off', '<testsuites><testcase name="a"/>', /cut off/],
  ['foreign', '<html/>', /<html>; expected <testsuites>/],
  ['deep', `${'<testsuite>'.repeat(200)}${'</testsuite>'.repeat(200)}`, /nested too deeply/],
  ['stack-breaking', `${'<testsuite>'.repeat(100_000)}${'</testsuite>'.repeat(100_000)}`, /nested too deeply/],
])('refuses a report that is %s', (_kind, xml, message) => {
  expect(() => parse(xml)).toThrow(message);
});

test('reads 50,000 tests in under a second of processor time', () => {
  const files = Array.from({ length: 500 }, (_, index) => `test/f${index}.test.ts`);
  const casesOf = (file: string): string =>
    Array.from({ length: 100 }, (_, n) => `<testcase classname="${file}" name="s &gt; t${n}" time="0.1"/>\n`).join('');
  const xml = `<testsuites>${files.map((file) => `<testsuite name="${file}">${casesOf(file)}</testsuite>`).join('')}</testsuites>`;
  // The best of three, since a busy machine can only make a run slower.
  const seconds = [1, 2, 3].map(() => {
    const start = process.cpuUsage();
    expect(parse(xml, files)).toHaveLength(50_000);
    return process.cpuUsage(start).user / 1e6;
  });
  expect(Math.min(...seconds)).toBeLessThan(1);
});

describe('for any report', () => {
  const anyCase = fc.record({
    name: fc.string({ unit: 'grapheme', minLength: 1 }).filter((name) => name.trim() === name),
    status: fc.constantFrom('passed', 'failed', 'skipped'),
  });
  const anyCases = fc.array(anyCase, { minLength: 1 });
  const BODIES = { passed: '', failed: '<failure/>', skipped: '<skipped/>' };
  const report = (cases: { name: string; status: keyof typeof BODIES }[], root = ROOT): string => {
    const elements = cases.map(
      ({ name, status }) =>
        `<testcase classname="in ${escaped(root)}/data" name="${escaped(name)}" file="${escaped(root)}/a.js">${BODIES[status]}</testcase>`,
    );
    return suite('Mocha Tests', elements.join(''));
  };

  test('names and statuses come back in order', () => {
    fc.assert(
      fc.property(anyCases, (cases) => {
        expect(parse(report(cases))).toMatchObject(cases);
      }),
      SEEDED,
    );
  });

  test('an id depends neither on the folder nor on the other tests', () => {
    fc.assert(
      fc.property(anyCases, fc.stringMatching(/^\/w[\w .()+&é-]{0,12}$/), (cases, root) => {
        const [alone] = parse(report(cases.slice(-1), root), [], 'junit.xml', root);
        expect(alone?.id).toBe(parse(report(cases)).at(-1)?.id);
      }),
      SEEDED,
    );
  });

  test('no part of it passes for the whole', () => {
    fc.assert(
      fc.property(anyCases, fc.nat(), (cases, cut) => {
        const xml = report(cases);
        expect(() => parse(xml.slice(0, cut % xml.length))).toThrow(/empty|cut off/);
      }),
      SEEDED,
    );
  });
});
