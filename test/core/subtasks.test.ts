import { expect, test } from 'vitest';
import { resume } from '../../src/core/decisions.ts';
import { Bench, BLOCKED, build, part, plan, validation } from './bench.ts';

const FAILED = build({ complete: false });
const working = (bench) => bench.open.map(({ item }) => Number(item.slice(-2))).sort();
const finish = (bench, number, verdict = build(), outcomes = {}) =>
  bench.report(
    verdict,
    outcomes,
    bench.open.find(({ item }) => item === `TASK-001-0${number}`),
  );

test.each([
  ['apart run side by side', [part('a'), part('b')], [1, 2]],
  ['that share a file take turns', [part('a', ['x.ts']), part('b', ['x.ts']), part('c')], [1, 3]],
  ['that name no files run alone', [part('a', []), part('b')], [1]],
  ['wait for what they come after', [part('a', ['a.ts'], [2]), part('b')], [2]],
  ['that share a file follow `after` before position', [part('a', ['x.ts'], [2]), part('b', ['x.ts'])], [2]],
  ['do not overtake one that waits', [part('a'), part('b', ['x.ts'], [1]), part('c', ['x.ts'])], [1]],
])('subtasks %s', (_, subtasks, expected) => {
  expect(working(new Bench().split(...subtasks))).toEqual(expected);
});

test('the checks run once, after the last merge', () => {
  const bench = new Bench().split(part('a'), part('b'), part('c', ['c.ts'], [1, 2]));
  expect(working(finish(bench, 2))).toEqual([1]);
  expect(working(finish(bench, 1))).toEqual([3]);
  expect(bench.steps).not.toContain('check');
  expect(finish(bench, 3).steps.slice(-4)).toEqual(['merge', 'update', 'check', 'dispatch']);
  expect(bench.run.agent).toBe('altair');
});

test("each counts its own retries, and a failed check is the task's", () => {
  const bench = new Bench().split(part('a'), part('b'));
  for (const number of [1, 1, 2]) finish(bench, number, FAILED);
  expect(bench.open.map(({ retry }) => retry.cycle)).toEqual([2, 1]);
  finish(finish(bench, 1), 2, build(), { check: { fault: { of: 'builder', reason: 'fails' } } });
  expect(bench.run).toMatchObject({ item: 'TASK-001', retry: { cycle: 1 } });
});

test('a merge conflict goes back to that subtask', () => {
  const bench = finish(new Bench().split(part('a'), part('b')), 1);
  finish(bench, 2, build(), { merge: { conflict: ['index.ts'] } });
  expect(bench.run).toMatchObject({ item: 'TASK-001-02', retry: { reason: expect.stringContaining('index.ts') } });
});

test("when one stops, the others' work is still merged and nothing new starts", () => {
  const bench = new Bench().split(part('a'), part('b'), part('c', ['c.ts'], [2]));
  finish(finish(bench, 1, BLOCKED), 2);
  expect(bench.task.subtasks.map(({ state }) => state)).toEqual(['developing', 'done', 'todo']);
  expect(bench.open).toEqual([]);
  expect(working(bench.decide(resume, undefined, []))).toEqual([1, 3]);
});

test('a stop names every subtask that stopped', () => {
  const bench = new Bench().split(part('a'), part('b'));
  expect(finish(finish(bench, 1, BLOCKED), 2, BLOCKED).task.stop.reason).toMatch(/001-01.*\n.*001-02/);
});

test('no more start than the cap allows, and it stops the task only once they are in', () => {
  const bench = new Bench({ runs: 4 }).split(part('a'), part('b'), part('c'));
  expect(working(bench)).toEqual([1, 2]);
  expect(finish(bench, 1).task.stop).toBeUndefined();
  expect(finish(bench, 2).task.stop.reason).toContain('limits.runs');
});

test('a caller can ask for one at a time', () => {
  const bench = new Bench().reach('planned').report(plan({ subtasks: [part('a'), part('b')] }));
  bench.handIn(bench.run, validation()).advance({}, 1);
  expect(working(bench.advance({}, 1))).toEqual([1]);
  expect(working(bench.advance())).toEqual([1, 2]);
});
