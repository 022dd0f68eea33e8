import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coverageFault, measureCoverage, sourceLines } from '../../src/checks/coverage.ts';
import { percent, uncoveredPlaces } from '../../src/checks/coverage-figures.ts';
import { SEEDED } from './cases.ts';

const added = (file, text) => text.split('\n').map((line, index) => ({ file, number: index + 1, text: line }));
const OTHER_FILES = Object.fromEntries(['z.js', 'z.py', 'z.go', 'z.rs'].map((file) => [file, { 1: 1 }]));

test.for([
  ['a.js', '// note\n/* a\n * b\n */\n\n});\nexport {};\n"use strict";\r', 0],
  ['a.js', '/* a */ run();\n */ run();\n#secret = 1;\nfetch("http://a"); // note', 4],
  ['a.py', '# note\nx = 7 // 2', 1],
  ['a.ts', "export type A = 'new' | 'class'; // return\ninterface B {\n  for?: string;\n  run(a: A): void;\n}", 0],
  ['a.tsx', 'export type Props = { a: 1 };\ndeclare const B: 1;', 0],
  ['a.ts', 'if (a) b = 1;', 1],
  ['a.ts', '  total += 1;', 1],
  ['a.go', 'package a\ntype B struct {\n\tC int\n}', 0],
  ['a.go', 'package a\nfunc B() {}', 2],
  ['lib.rs', 'pub mod a;\ntrait B { fn c();', 0],
  ['lib.rs', 'pub fn a() -> u8 { 1 }', 1],
  ['a.rb', 'puts 1', 0],
  ['vite.config.js', 'run();', 0],
])('of %s, which the report lacks, %j has %i lines to cover', ([file, text, total]) => {
  expect(measureCoverage(added(file, text), OTHER_FILES, 80)).toMatchObject({ covered: 0, total });
});

test('an example counts only once a test loads it', () => {
  const lines = added('examples/a.js', 'a();\nb();');
  expect(measureCoverage(lines, { 'examples/a.js': { 1: 0, 2: 0 } }, 80).total).toBe(0);
  expect(measureCoverage(lines, { 'examples/a.js': { 1: 1, 2: 0 } }, 80).total).toBe(2);
});

test('tests, declarations and prose are not source', () => {
  const lines = ['src/a.js', 'test/a.js', 'src/a.test.js', 'a.d.ts', 'README.md'].flatMap((file) => added(file, 'a()'));
  expect(sourceLines(lines, {}).map(({ file }) => file)).toEqual(['src/a.js']);
});

test('the threshold is met exactly, never by rounding', () => {
  const result = (covered) => ({ covered, total: 1000, required: 80, uncovered: [] });
  expect(coverageFault(result(800))).toBeUndefined();
  expect(coverageFault(result(799)).reason).toMatch(/79%/);
  expect(percent({ covered: 0, total: 0 })).toBe(100);
});

test('every measured line is either covered or named', () => {
  const property = fc.property(fc.array(fc.constantFrom(0, 3, undefined), { minLength: 1, maxLength: 40 }), (hits) => {
    const report = { 'a.js': Object.fromEntries(hits.map((count, index) => [index + 1, count])) };
    const result = measureCoverage(added('a.js', hits.map(() => 'run();').join('\n')), report, 80);
    const spans = uncoveredPlaces(result).flatMap((place) => place.slice('a.js:'.length).split(','));
    const named = spans.flatMap((span) => {
      const [from, to = from] = span.split('-').map(Number);
      return Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
    });
    expect(named).toEqual(hits.flatMap((count, index) => (count === 0 ? index + 1 : [])));
    expect(result.covered).toBe(hits.filter(Boolean).length);
    expect(result.total).toBe(result.covered + named.length);
  });
  fc.assert(property, SEEDED);
});
