import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCoverage } from '../../src/checks/coverage-report.ts';
import type { Coverage } from '../../src/checks/test-case.ts';

const ROOT = '/home/me/app';
const SEEDED = { seed: 20_270_102, numRuns: 200 };

function parse(text: string, files: string[] = [], reportPath = 'lcov.info'): Coverage {
  return parseCoverage(text, { root: ROOT, reportPath, exists: (path) => files.includes(path) });
}

const record = (file: string, ...lines: string[]): string =>
  ['TN:', `SF:${file}`, 'FN:1,end_of_record', ...lines.map((line) => `DA:${line}`), 'end_of_record\n'].join('\n');

describe('lcov', () => {
  test('merges the spellings of one file, and drops files outside the checkout', () => {
    const spellings = [`${ROOT}/src/a.js`, './src/a.js', 'src\\a.js', `file://${ROOT}/src/a.js`];
    const text = [...spellings, '/usr/lib/b.js', '../c.js'].map((file) => record(file, '1,2', '2,0,checksum')).join('');
    expect(parse(text)).toEqual({ 'src/a.js': { 1: 8, 2: 0 } });
  });

  test("reads a package's paths from the package, unless they start at the root", () => {
    const files = ['src/a.js', 'pkg/package.json', 'pkg/src/a.js', 'pkg/src/b.js'];
    const text = record('src/a.js', '1,1') + record('pkg/src/b.js', '1,0') + record('../src/a.js', '3,1');
    expect(parse(text, files, 'pkg/coverage/lcov.info')).toEqual({
      'pkg/src/a.js': { 1: 1 },
      'pkg/src/b.js': { 1: 0 },
      'src/a.js': { 3: 1 },
    });
  });

  test('takes a byte order mark, CRLF and a file with no lines', () => {
    expect(parse(`\ufeff${record('a.ts').replaceAll('\n', '\r\n')}`)).toEqual({ 'a.ts': {} });
  });

  test.each([
    ['nothing', '\n', /is empty/],
    ['prose', 'All files 100%\n', /no lcov record/],
    ['an unfinished record', `SF:a.js\nDA:1,1\n${record('b.js')}`, /cut off/],
    ['a count that is no number', record('a.js', '1,many'), /line 4: DA:1,many/],
    ['another checkout', record('/elsewhere/a.js', '1,1'), /no file of this checkout/],
    ['other XML', '<coverage/>', /expected lcov or JaCoCo/],
  ])('refuses %s', (_kind, text, message) => {
    expect(() => parse(text)).toThrow(message);
  });

  const anyRecords = fc.array(
    fc.tuple(
      fc.constantFrom('a.js', 'src/[id].js', 'b c.js', 'constructor'),
      fc.integer({ min: 1, max: 5 }),
      fc.nat(1000),
    ),
    { minLength: 1 },
  );
  const written = (records: [string, number, number][]): string =>
    records.map(([file, line, hits]) => record(file, `${line},${hits}`)).join('');

  test('every hit is counted once, on its own line', () => {
    fc.assert(
      fc.property(anyRecords, (records) => {
        const coverage = parse(written(records));
        for (const [file, line] of records) {
          const same = records.filter((other) => other[0] === file && other[1] === line);
          expect(coverage[file]?.[line]).toBe(same.reduce((sum, [, , hits]) => sum + hits, 0));
        }
      }),
      SEEDED,
    );
  });

  test('a cut anywhere inside a record is noticed', () => {
    fc.assert(
      fc.property(anyRecords, fc.nat(), (records, cut) => {
        const text = written(records);
        const start = text.slice(0, cut % text.length);
        fc.pre(!/\nend_of_record\n?$/.test(start));
        expect(() => parse(start)).toThrow(/empty|cut off|no lcov record/);
      }),
      SEEDED,
    );
  });
});

describe("Go's cover profile", () => {
  test('spreads blocks over their lines, and finds files in a folder named like the module', () => {
    const text = 'mode: set\nx.io/foo/a.go:3.20,4.12 1 1\nx.io/foo/a.go:4.12,5.3 1 0\nx.io/foo/foo/a.go:7.1,7.9 1 0\n';
    expect(parse(text, ['a.go', 'foo/a.go'])).toEqual({ 'a.go': { 3: 1, 4: 1, 5: 0 }, 'foo/a.go': { 7: 0 } });
  });

  test("finds the files of a workspace's modules, whose names differ in length", () => {
    const text = 'mode: set\nx.io/me/api/a.go:1.1,1.9 1 1\ntool/b.go:1.1,1.9 1 0\n';
    expect(parse(text, ['api/a.go', 'tool/b.go'])).toEqual({ 'api/a.go': { 1: 1 }, 'tool/b.go': { 1: 0 } });
  });

  test.each([
    ['1.1,999999.1', /spans more lines/],
    [`${'9'.repeat(20)}.1,${'9'.repeat(20)}.1`, /invalid at line 2/],
  ])('is refused where a block such as %s would take all the memory', (span, message) => {
    expect(() => parse(`mode: set\nm/a.go:${span} 1 1\n`, ['a.go'])).toThrow(message);
  });

  test('is refused when cut off', () => {
    expect(() => parse('mode: count\nm/a.go:1.1,2.2 1 1', ['a.go'])).toThrow(/cut off/);
  });
});

describe("JaCoCo's XML", () => {
  const xml = `<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
    <report><package name="x/y"><sourcefile name="A.java"><line nr="3" mi="1" ci="2"/><line nr="4" mi="2" ci="0"/>
    </sourcefile></package></report>`;

  test("finds sources in the report's module", () => {
    const file = 'core/src/main/java/x/y/A.java';
    expect(parse(xml, [file], 'core/target/site/jacoco/jacoco.xml')).toEqual({ [file]: { 3: 1, 4: 0 } });
  });

  test('is refused when cut off', () => {
    expect(() => parse(xml.slice(0, -5))).toThrow(/cut off/);
  });
});
