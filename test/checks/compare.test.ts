import fc from 'fast-check';
import { expect, test } from 'vitest';
import { beyond, describeTests, idsOf, ran, vanished } from '../../src/checks/compare.ts';
import { reconcile } from '../../src/checks/results.ts';
import { countedSuite, SEEDED, someCases, testCase } from './cases.ts';

test('each test answers for one namesake, in whatever order', () => {
  const property = fc.property(someCases, someCases, (these, those) => {
    const left = beyond(these, those);
    for (const { id } of these) {
      const count = (cases) => cases.filter((one) => one.id === id).length;
      expect(count(left)).toBe(Math.max(0, count(these) - count(those)));
    }
    expect(beyond(these, those.toReversed())).toEqual(left);
  });
  fc.assert(property, SEEDED);
});

test('a skipped test and a file that did not load have not run', () => {
  const cases = [testCase('a', 'failed'), testCase('b', 'skipped'), testCase('c', 'failed', { loadFailure: true })];
  expect(idsOf(ran(cases))).toEqual(['a']);
});

test('a test follows its file when that is moved, and only then', () => {
  const before = [testCase('a.js > adds'), testCase('a.js > halves')];
  const after = [testCase('b.js > adds')];
  expect(idsOf(vanished(before, after, [{ path: 'b.js', from: 'a.js', deleted: false }]))).toEqual(['a.js > halves']);
  expect(vanished(before, after, [{ path: 'b.js', from: null, deleted: false }])).toEqual(before);
});

test('a file that stood as a test has vanished unless it was edited', () => {
  const before = [testCase('a.js', 'passed', { file: 'a.js' })];
  expect(vanished(before, [], [{ path: 'a.js', from: 'a.js', deleted: false }])).toEqual([]);
  expect(vanished(before, [], [{ path: 'a.js', from: 'a.js', deleted: true }])).toEqual(before);
  expect(vanished(before, [], [])).toEqual(before);
});

test.for([
  ['failed', 'passed', ['passed'], ['a']],
  ['passed', 'failed', ['passed'], ['a']],
  ['failed', 'failed', ['failed'], []],
  ['failed', 'skipped', ['failed'], []],
])('a test that %s and then %s is %j', ([first, second, statuses, flaky]) => {
  const joined = reconcile({ cases: [testCase('a', first)] }, { cases: [testCase('a', second)] });
  expect([joined.cases.map(({ status }) => status), joined.flaky]).toEqual([statuses, flaky]);
});

test('a list for a prompt stays short, however much has failed', () => {
  const cases = Array.from({ length: 1000 }, (_, index) =>
    testCase(`t${index}`, 'failed', { message: 'x'.repeat(2000) }),
  );
  const text = describeTests(cases);
  expect(text).toMatch(/^- t0\n {4}xxx.*- t59\n- and 940 more$/s);
  expect(text.length).toBeLessThan(11_000);
});

test('comparing 50,000 tests reads each a few times', () => {
  const { cases, meter } = countedSuite();
  expect(vanished(cases, ran(cases.slice(1).reverse()), [])).toHaveLength(1);
  expect(reconcile({ cases }, { cases }).flaky).toEqual([]);
  expect(meter.reads).toBeLessThan(cases.length * 20);
});
