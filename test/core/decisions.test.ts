import { describe, expect, test } from 'vitest';
import { addSubtask, cancel, edit, move, reject, resume, stopDependant } from '../../src/core/decisions.ts';
import { Blocked } from '../../src/system/errors.ts';
import { aTask, Bench, BLOCKED, build, NOW, part, testing } from './bench.ts';

const at = (state, limits = {}) => new Bench(limits).reach(state);
const doneTask = () => move(at('human-test').task, 'done');
const FAILED = build({ complete: false });

describe('move', () => {
  test('starts a task, and finishes one', () => {
    expect([move(aTask(), 'planned').state, doneTask().state]).toEqual(['planned', 'done']);
  });

  test.each([
    ['planned', 'validating', /no plan/],
    ['validating', 'developing', /not been validated/],
    ['developing', 'review', /checks/],
    ['review', 'test', /not been approved/],
    ['test', 'human-test', /checks/],
    ['planned', 'developing', /cannot go from/],
    ['review', 'developing', /cannot go from/],
    ['review', 'review', /already/],
    ['review', 'cancelled', /forward only/],
  ])('refuses %s to %s', (from, to, refusal) => {
    const { task } = at(from);
    expect(() => move(task, to)).toThrow(Blocked);
    expect(() => move(task, to)).toThrow(refusal);
  });

  test('refuses a stopped or cancelled task', () => {
    expect(() => move(stopDependant(aTask(), 'TASK-009'), 'planned')).toThrow(/stopped/);
    expect(() => move(cancel(aTask(), NOW), 'todo')).toThrow(/cancelled/);
  });
});

describe('edit', () => {
  test('of the text closes the runs, voids the approval and returns to planning on the same branch', () => {
    const bench = at('test');
    const { run, task: before } = bench;
    const { task } = bench.decide(edit, { description: 'Shout' }, NOW);
    expect(task).toMatchObject({ state: 'planned', branch: before.branch, epoch: 1 });
    expect([task.approval, task.plan, task.confidence]).toEqual([undefined, undefined, undefined]);
    expect(task.runs.find(({ id }) => id === run.id)).toMatchObject({ status: 'settled', voided: true });
    expect(bench.run.agent).toBe('vega');
  });

  test('voids a verdict that was handed in but not yet applied', () => {
    const bench = at('planned');
    bench.handIn(bench.run, BLOCKED).decide(edit, { title: 'Shout' }, NOW);
    expect([bench.task.stop, bench.run.agent]).toEqual([undefined, 'vega']);
  });

  test('of the priority, or to the same text, disturbs nothing', () => {
    const { task } = at('review');
    expect(edit(task, { title: task.title }, NOW)).toBe(task);
    expect(edit(task, { priority: 'low' }, NOW)).toEqual({ ...task, priority: 'low' });
  });

  test('leaves a task in todo, and a cancelled one cancelled', () => {
    expect(edit(aTask(), { title: 'Shout' }, NOW).state).toBe('todo');
    const bench = at('review').decide(cancel, NOW).decide(edit, { title: 'Shout' }, NOW);
    expect(bench.task.state).toBe('cancelled');
    expect(bench.decide(resume, undefined, []).run.agent).toBe('vega');
  });

  test('refuses a task that is done', () => {
    expect(() => edit(doneTask(), { title: 'Shout' }, NOW)).toThrow(/is done/);
  });
});

describe('cancel', () => {
  test('closes every run and keeps the branch, and resume goes on from there', () => {
    const bench = new Bench().split(part('a'), part('b')).decide(cancel, NOW);
    expect(bench.task).toMatchObject({ state: 'cancelled', branch: 'constellation/TASK-001' });
    expect(bench.open).toEqual([]);
    expect(cancel(bench.task, NOW)).toBe(bench.task);
    expect(bench.decide(resume, undefined, []).open.map(({ item }) => item)).toEqual(['TASK-001-01', 'TASK-001-02']);
  });

  test('refuses a task that is done', () => {
    expect(() => cancel(doneTask(), NOW)).toThrow(/is done/);
  });

  test('stops a dependant, which resumes without that prerequisite alone', () => {
    const stopped = stopDependant(aTask({ after: ['TASK-008', 'TASK-009'] }), 'TASK-009');
    expect(stopDependant(stopped, 'TASK-009').stop).toEqual(stopped.stop);
    expect(new Bench({}, stopped).advance().task.state).toBe('todo');
    expect(resume(stopped, undefined, ['TASK-009']).after).toEqual(['TASK-008']);
  });
});

describe('resume', () => {
  test('grants fresh retries, and hands on the note and the last reason', () => {
    const bench = at('developing', { retries: 1 }).report(FAILED).report(FAILED).decide(resume, 'Use a map', []);
    expect(bench.task).toMatchObject({ notes: ['Use a map'], setback: { reason: 'Rigel reported FAILED.' } });
    expect(bench.run.retry).toBeUndefined();
    expect(bench.report(FAILED).run.retry.cycle).toBe(1);
  });

  test('grants nothing to a task that has not stopped, and notes a repeated note once', () => {
    const { task } = at('developing').report(FAILED);
    expect(resume(task, undefined, [])).toBe(task);
    expect(resume(resume(task, 'hint', []), 'hint', [])).toEqual({ ...task, notes: ['hint'] });
  });

  test('accepts the secrets that stopped the task, but not by lifting a cancellation', () => {
    const { task } = at('test').report(testing(), { publish: { secrets: ['key'] } });
    expect(resume(task, undefined, []).acceptedSecrets).toEqual(['key']);
    expect(resume(cancel(task, NOW), undefined, []).acceptedSecrets).toBeUndefined();
  });
});

describe('reject', () => {
  test('sends the task through Rigel, Altair and Polaris again, with fresh retries and runs', () => {
    const bench = at('developing', { runs: 6 }).report(FAILED).reach('human-test').decide(reject, 'Too slow');
    expect([bench.task.retries, bench.task.notes]).toEqual([undefined, ['Too slow']]);
    const { task } = bench.reach('human-test');
    expect(task.runs.slice(6).map(({ agent }) => agent)).toEqual(['rigel', 'altair', 'polaris']);
    expect(task.pr.commit).toBe(task.head);
  });

  test('is only for human-test', () => {
    expect(() => reject(at('review').task, 'No')).toThrow(/only a task in human-test/);
  });
});

describe('a subtask from a person', () => {
  const draft = { title: 'docs', description: '', after: [] };

  test("waits for one that works on the task's own branch", () => {
    const bench = new Bench().split(part('a')).decide(addSubtask, draft);
    expect(bench.run.item).toBe('TASK-001-01');
    expect(bench.report(build()).run.item).toBe('TASK-001-02');
  });

  test.each(['developing', 'review'])('comes too late for an unsplit task in %s', (state) => {
    expect(() => addSubtask(at(state).task, draft)).toThrow(/takes no subtask/);
  });
});
