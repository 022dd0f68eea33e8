import fc from 'fast-check';
import { expect, test } from 'vitest';
import { idsOf } from '../../src/checks/compare.ts';
import { groupFinder, testFinder } from '../../src/checks/names.ts';
import { countedSuite, SEEDED, someCases, testCase } from './cases.ts';

const [ADDS, ALSO_ADDS, HOMELESS, ONE, TWO] = [
  'test/a.test.js > math > adds',
  'test/b.test.js > text > adds',
  'parser > reads a file',
  'tests/test_x.py > TestX > test_half[1]',
  'tests/test_x.py > TestX > test_half[2]',
];
const CASES = [ADDS, ALSO_ADDS, HOMELESS, ONE, TWO].map((id) => testCase(id));

test.for([
  ['adds', [ADDS, ALSO_ADDS]],
  ['math adds', [ADDS]],
  ['b.test.js › adds', [ALSO_ADDS]],
  ['test/any.test.js > parser > reads a file', [HOMELESS]],
  ['tests/test_x.py::TestX::test_half', [ONE, TWO]],
  ['test_half[2]', [TWO]],
  ['test/c.test.js > adds', []],
  ['math > test/a.test.js > adds', []],
  ['a file', []],
  ['math', []],
  ['', []],
])('"%s" stands for %j', ([name, ids]) => {
  expect(idsOf(testFinder(CASES)(name))).toEqual(ids);
});

test.for([
  ['tests/test_x.py', [ONE, TWO]],
  ['math', [ADDS]],
  ['test/b.test.js > text', [ALSO_ADDS]],
  ['test', []],
])('as a group, "%s" stands for %j', ([name, ids]) => {
  expect(idsOf(groupFinder(CASES)(name))).toEqual(ids);
});

const [PARENT, SUBTEST, JAVA, NESTED, RUST] = [
  'example/tiny > TestFoo',
  'example/tiny > TestFoo/two_words',
  'src/test/java/a/FooTest.java > a.FooTest > bar',
  'src/test/java/a/FooTest.java > a.FooTest > Inner > baz',
  'src/lib.rs > tiny > tests > it_works',
];
const COMPILED = [PARENT, SUBTEST, JAVA, NESTED, RUST].map((id) => testCase(id));

test.for([
  ['TestFoo', [PARENT]],
  ['TestFoo/two words', [SUBTEST]],
  ['foo_test.go:TestFoo/two_words', [SUBTEST]],
  ['tiny.TestFoo', [PARENT]],
  ['FooTest#bar', [JAVA]],
  ['a.FooTest.bar()', [JAVA]],
  ['FooTest$Inner#baz', [NESTED]],
  ['tests::it_works', [RUST]],
  ['other::it_works', []],
])('in a compiled language, "%s" stands for %j', ([name, ids]) => {
  expect(idsOf(testFinder(COMPILED)(name))).toEqual(ids);
});

test.for([
  ['TestFoo', [PARENT, SUBTEST]],
  ['FooTest', [JAVA, NESTED]],
  ['tests/test_x.py::TestX', [ONE, TWO]],
])('as a group in its runner\'s spelling, "%s" stands for %j', ([name, ids]) => {
  expect(idsOf(groupFinder([...CASES, ...COMPILED])(name))).toEqual(ids);
});

test('every test is found once by its id, its name, and its id without separators', () => {
  const property = fc.property(someCases, (cases) => {
    const find = testFinder(cases);
    for (const one of cases) {
      for (const name of [one.id, one.name, one.id.replaceAll(' > ', ' ')]) {
        expect(find(name).filter((found) => found === one)).toHaveLength(1);
      }
    }
  });
  fc.assert(property, SEEDED);
});

test('a thousand names do not mean a thousand passes over 50,000 tests', () => {
  const { cases, meter } = countedSuite();
  const find = groupFinder(cases);
  for (let index = 0; index < 500; index++) {
    expect(find(`f${index}.test.js case ${index} works`)).toHaveLength(1);
    expect(find(`test/f${index}.test.js`)).toHaveLength(100);
  }
  expect(meter.reads).toBeLessThan(cases.length * 10);
});
