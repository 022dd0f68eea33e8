import { describe, expect, test } from 'vitest';
import { resume } from '../../src/core/decisions.ts';
import { countParseError } from '../../src/core/reporting.ts';
import { currentStage } from '../../src/core/workflows.ts';
import { Bench, BLOCKED, build, NOW, plan, review, testing, validation } from './bench.ts';

const FAILED = build({ complete: false });
const WEAK = { prove: { fault: { of: 'author', reason: 'weak', weak: true } } };
const DECLARED = [{ name: 'old test', reason: 'renamed' }];
const at = (state, limits = {}) => new Bench(limits).reach(state);
const finding = (severity) => ({ severity, where: 'a.ts:1', text: 'leaks' });

test('five agents take a task to human-test, and the board checks after Rigel and after Polaris', () => {
  const { task, steps } = at('human-test');
  expect(task.runs.map(({ agent, verdict }) => `${agent} ${verdict}`)).toEqual([
    'vega READY',
    'deneb CLEAR 5/5',
    'rigel COMPLETE',
    'altair APPROVED',
    'polaris PASS',
  ]);
  const duties = steps.filter((step) => step !== 'dispatch' && step !== 'collect');
  expect(duties).toEqual(['start', 'branch', 'update', 'check', 'prove', 'publish']);
  expect(task.pr.commit).toBe(task.head);
});

test.each([
  ['planned', {}, /no plan/],
  ['planned', { plan: 'TASK-001.r1' }, /no plan/],
  ['validating', { confidence: 2 }, /confidence of 3/],
  ['developing', { checked: 'older' }, /checks/],
  ['developing', { checked: 'tip', subtasks: [{ id: 'TASK-001-01', state: 'developing' }] }, /001-01 must be merged/],
  ['review', { approval: { commit: 'older' } }, /not been approved/],
  ['test', { checked: 'older', pr: { commit: 'tip' } }, /checks/],
  ['test', { checked: 'tip', pr: { commit: 'older' } }, /pull request/],
])('the guard of %s refuses %j', (state, facts, refusal) => {
  const task = { ...at(state).task, head: 'tip', ...facts };
  expect(currentStage(task).guard(task)).toMatch(refusal);
});

describe('retries', () => {
  test('escalate the model, and the fourth failure stops the task', () => {
    const bench = at('developing');
    const retries = [1, 2, 3].map(() => bench.report(FAILED).run);
    expect(retries.map(({ retry, model }) => `${retry.cycle} ${model}`)).toEqual(['1 default', '2 standard', '3 deep']);
    expect(bench.report(FAILED).open).toEqual([]);
    expect(bench.task.stop.reason).toMatch(/Rigel has used 3 retries on TASK-001.*FAILED/);
  });

  test('stay on the deepest model where more are allowed', () => {
    const bench = at('developing', { retries: 5 });
    expect([1, 2, 3, 4].map(() => bench.report(FAILED).run.model).at(-1)).toBe('deep');
  });

  test('can be turned off', () => {
    expect(at('developing', { retries: 0 }).report(FAILED).task.stop.reason).toMatch(/0 retries/);
  });

  test('come from one count, whatever sent the work back to Rigel', () => {
    const bench = at('developing').report(build(), { check: { fault: { of: 'author', reason: 'a test fails' } } });
    expect(bench.run).toMatchObject({ agent: 'rigel', retry: { cycle: 1, reason: 'a test fails' } });
    bench.reach('review').report(review({ approved: false }));
    expect(bench.run).toMatchObject({ agent: 'rigel', retry: { cycle: 2 } });
    bench.reach('test').report(testing({ passed: false, findings: [finding('blocker')] }));
    expect(bench.run).toMatchObject({
      agent: 'rigel',
      retry: { cycle: 3, reason: 'Polaris reported FAIL: a.ts:1: leaks' },
    });
    bench.reach('test').report(testing(), { prove: { fault: { of: 'builder', reason: 'fails' } } });
    expect(bench.task).toMatchObject({ state: 'developing', stop: { reason: expect.stringMatching(/3 retries/) } });
  });

  test("of Vega and Polaris are their own, and do not touch Rigel's", () => {
    const bench = at('planned').report(plan({ hasSpec: false }));
    expect(bench.run).toMatchObject({ agent: 'vega', retry: { cycle: 1 } });
    bench.reach('test').report(testing(), { prove: { fault: { of: 'author', reason: 'no such test' } } });
    expect(bench.run).toMatchObject({ agent: 'polaris', retry: { cycle: 1 } });
    expect(bench.task.retries).toEqual({ vega: 1, polaris: 1 });
  });

  test('do not carry over to the next agent', () => {
    expect(at('developing').report(FAILED).reach('review').run.retry).toBeUndefined();
  });

  test('a conflict with the base goes to Rigel with the files named', () => {
    const bench = at('developing').report(build(), { update: { conflict: ['a.ts'] } });
    expect(bench.run.retry.reason).toBe('Merging main left conflicts in a.ts.');
    expect(bench.task.setback.conflict.files).toEqual(['a.ts']);
  });

  test('conflict markers that are left undo a COMPLETE, but not what it declared', () => {
    const bench = at('developing').report(build({ changedTests: DECLARED }), { collect: { conflict: ['a.ts'] } });
    expect(bench.run).toMatchObject({ agent: 'rigel', retry: { cycle: 1 } });
    expect(bench.task.changedTests).toEqual(DECLARED);
  });
});

describe('Deneb', () => {
  test.each([3, 4, 5])('lets work start at %i, with its guards', (confidence) => {
    const bench = at('validating').report(validation({ confidence, guards: ['keep it optional'] }));
    expect(bench.task).toMatchObject({ state: 'developing', guards: ['keep it optional'] });
  });

  test.each([1, 2])('stops with its questions at %i, and the answer goes to Vega', (confidence) => {
    const bench = at('validating').report(validation({ confidence, questions: ['Hide or delete?'] }));
    expect(bench.task.stop.reason).toContain('1. Hide or delete?');
    expect(bench.open).toEqual([]);
    bench.decide(resume, 'Hide', []);
    expect(bench.run.agent).toBe('vega');
    expect(bench.task.notes[0]).toMatch(/Hide or delete\?.*The answer: Hide$/s);
    expect(bench.report(plan()).run.agent).toBe('deneb');
  });
});

describe('Altair', () => {
  test.each([
    [{ criteria: { 'AC-01': 'unmet' } }, 'AC-01 is unmet'],
    [{ findings: [finding('blocker')] }, 'a.ts:1: leaks'],
    [{ findings: [finding('critical')] }, 'a.ts:1: leaks'],
    [{ approved: false }, 'see the report'],
    [{ approved: false, findings: [finding('warning')] }, 'a.ts:1: leaks'],
  ])('rejects with %j', (block, reason) => {
    const bench = at('review').report(review(block));
    expect(bench.run).toMatchObject({ agent: 'rigel', retry: { reason: `Altair rejected the change: ${reason}` } });
    expect(bench.task.runs.at(-2).verdict).toBe('REJECTED');
  });

  test('approves the very commit that it read, warnings or not', () => {
    const bench = at('review');
    const { commit } = bench.run;
    bench.report(review({ findings: [finding('warning')] }));
    expect(bench.task).toMatchObject({ state: 'test', approval: { commit } });
  });

  test.each([
    ['source changed', testing(), { prove: { unreviewed: ['src/a.ts'] } }],
    ['a changed test was declared', testing({ changedTests: DECLARED }), {}],
  ])('reviews again where %s since, and its approval reruns the checks but not Polaris', (_, verdict, outcomes) => {
    const bench = at('test').report(verdict, outcomes);
    expect(bench.run.agent).toBe('altair');
    expect(bench.task.retries).toBeUndefined();
    bench.steps = [];
    expect(bench.report(review()).steps).toEqual(['collect', 'prove', 'publish']);
    expect(bench.task.state).toBe('human-test');
  });

  test('a rejection on that second look brings Polaris back after the fix', () => {
    const bench = at('test').report(testing(), { prove: { unreviewed: ['src/a.ts'] } });
    bench.report(review({ approved: false })).reach('test');
    expect(bench.run.agent).toBe('polaris');
  });

  test('is not asked again about a declaration that it has seen', () => {
    const bench = at('developing').report(build({ changedTests: DECLARED }));
    expect(bench.reach('test').report(testing({ changedTests: DECLARED })).task.state).toBe('human-test');
  });
});

describe('the proof', () => {
  test('goes back once for being weak', () => {
    const bench = at('test').report(testing(), WEAK);
    expect(bench.run).toMatchObject({ agent: 'polaris', retry: { reason: 'weak' } });
    expect(bench.report(testing(), WEAK).task.state).toBe('human-test');
  });

  test('does not stop the task for being weak when Polaris has no retry left', () => {
    expect(at('test', { retries: 0 }).report(testing(), WEAK).task.state).toBe('human-test');
  });

  test('is made again where the branch moved before it was published', () => {
    const { steps, task } = at('test').report(testing(), { publish: { moved: true } });
    expect(steps.slice(-4)).toEqual(['prove', 'publish', 'prove', 'publish']);
    expect(task.checked).toBe(task.pr.commit);
  });

  test("guards Polaris's tests once they go to Rigel", () => {
    const bench = at('test');
    const since = bench.task.approval.commit;
    bench.report(testing({ passed: false }));
    expect(bench.task.testerWork).toEqual({ since, commit: bench.task.head, names: ['greets'] });
  });

  test('a failed criterion shows as such until Rigel has mended it', () => {
    const criteria = [{ id: 'AC-01', status: 'failed', tests: ['greets'] }];
    const bench = at('test').report(testing(), { prove: { criteria, fault: { of: 'builder', reason: 'fails' } } });
    expect(bench.task.criteria[0].status).toBe('failed');
    expect(bench.reach('review').task.criteria[0].status).toBe('pending');
  });

  test('flaky tests are listed once, and spend no retry', () => {
    const bench = at('developing').report(build(), { check: { flaky: ['a'] } });
    const { task } = bench.reach('test').report(testing(), { prove: { flaky: ['a', 'b'] } });
    expect([task.flaky, task.retries]).toEqual([['a', 'b'], undefined]);
  });
});

describe('stops', () => {
  test.each(['planned', 'validating', 'developing', 'review', 'test'])('BLOCKED in %s spends no retry', (state) => {
    const bench = at(state);
    const { agent } = bench.run;
    const { task } = bench.report(BLOCKED);
    expect([task.state, task.retries, bench.open]).toEqual([state, undefined, []]);
    expect(task.stop.reason).toContain('no access');
    expect(bench.decide(resume, undefined, []).run.agent).toBe(agent);
  });

  test('the third parse error closes the run, and each answer is paid for', () => {
    const bench = at('review');
    const { id } = bench.run;
    const garble = () => bench.decide(countParseError, id, 'No block.', NOW, { costUsd: 1 });
    garble();
    expect(garble().run.id).toBe(id);
    expect(garble().task.stop.reason).toBe('Altair gave no usable verdict in 3 tries. No block.');
    expect(bench.task.runs.at(-1)).toMatchObject({ status: 'settled', costUsd: 3 });
  });

  test('a report for a closed run changes nothing', () => {
    const bench = at('developing');
    const { run } = bench;
    const { task } = bench.report(build());
    expect(bench.handIn(run, FAILED).task).toBe(task);
  });

  test('the cap on runs holds until resume grants as many again', () => {
    const bench = at('validating', { runs: 2 }).report(validation());
    expect(bench.task.stop.reason).toContain('limits.runs');
    bench.decide(resume, undefined, []).report(build()).report(review());
    expect(bench.task.runs).toHaveLength(4);
    expect(bench.task.stop.reason).toContain('limits.runs');
  });

  test('a task that needs exactly its cap of runs finishes', () => {
    expect(at('human-test', { runs: 5 }).task.stop).toBeUndefined();
  });

  test('the cap on cost holds until resume grants a new budget', () => {
    const bench = at('planned', { usd: 2 });
    bench.handIn(bench.run, plan(), { costUsd: 1.5 }).advance();
    bench.handIn(bench.run, validation(), { costUsd: 0.5 }).advance();
    expect(bench.task.stop.reason).toMatch(/\$2\.00.*limits\.usd/);
    expect(bench.decide(resume, undefined, []).run.agent).toBe('rigel');
  });
});
