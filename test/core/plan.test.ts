import { describe, expect, test } from 'vitest';
import { addSubtask, edit } from '../../src/core/decisions.ts';
import { planFaults } from '../../src/core/plan.ts';
import { aCriterion, aTask, Bench, build, NOW, part, plan } from './bench.ts';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(`N${index}`));
const adopted = (task, more) => new Bench({}, task).reach('planned').report(plan(more)).task;

test.each([
  [/no acceptance criterion/, { criteria: [] }],
  [/Technical Spec/, { hasSpec: false }],
  [/same id/, { criteria: [aCriterion('AC-01'), aCriterion('AC-01')] }],
  [/cycle/, { subtasks: [part('a', [], [2]), part('b', [], [1])] }],
  [/cycle/, { subtasks: [part('a', [], [1])] }],
  [/after 0/, { subtasks: [part('a', [], [0])] }],
  [/after 2/, { subtasks: [part('a', [], [2])] }],
  [/AC-09, which is no criterion/, { subtasks: [{ ...part('a'), criteria: ['AC-09'] }] }],
  [/over 300 characters/, { subtasks: [part('a', ['*'.repeat(70_000)])] }],
  [/at most 100/, { criteria: many(101, aCriterion) }],
  [/50 subtasks/, { subtasks: many(51, part) }],
])('a plan is refused: %s', (fault, more) => {
  expect(planFaults(plan(more), aTask())).toEqual([expect.stringMatching(fault)]);
});

test.each(['/srv/a.ts', '../a.ts', 'src/../../a', '~/a', 'C:/a', '.git/config'])('%s is outside', (file) => {
  expect(planFaults(plan({ subtasks: [part('a', [file])] }), aTask())[0]).toContain('inside the repository');
});

test('folders, globs and dot-files are inside', () => {
  const files = ['.', '.github/ci.yml', '.gitignore', 'src/**/*.ts', 'app/[...slug]/page.tsx'];
  expect(planFaults(plan({ subtasks: [part('a', files)] }), aTask())).toEqual([]);
});

describe("a person's criteria", () => {
  const listed = (given, criteria) =>
    adopted(aTask({ criteria: given }), { criteria }).criteria.map(({ id, text }) => `${id} ${text}`);

  test('are not doubled for a difference in case or quotes', () => {
    expect(listed(['says hi'], [aCriterion('AC-01', 'Says `hi`.')])).toEqual(['AC-01 Says `hi`.']);
  });

  test('are not replaced by one with another number in it', () => {
    expect(listed(['waits 1.5 s'], [aCriterion('AC-02', 'waits 15 s')])).toContain('AC-01 waits 1.5 s');
  });

  test('survive a plan that leaves them out, and keep their ids unless it took them', () => {
    expect(listed(['one', 'two'], [aCriterion('AC-01', 'other')])).toEqual(['AC-01 other', 'AC-03 one', 'AC-02 two']);
  });
});

describe("a person's subtasks", () => {
  const first = addSubtask(aTask(), { title: 'a', description: 'mine', after: [] });
  const task = addSubtask(first, { title: 'b', description: '', after: ['TASK-001-01'] });
  const order = (subtasks) => Object.fromEntries(adopted(task, { subtasks }).subtasks.map((s) => [s.title, s.after]));

  test('survive a plan that leaves them out, and take their files from one that lists them', () => {
    expect(adopted(task, { subtasks: [part('a')] }).subtasks).toMatchObject([
      { id: 'TASK-001-01', description: 'mine', files: ['a.ts'] },
      { id: 'TASK-001-02', state: 'todo' },
    ]);
  });

  test('keep their order unless the plan turns it round', () => {
    expect(order([part('a'), part('b')])).toEqual({ a: [], b: ['TASK-001-01'] });
    expect(order([part('a', [], [2]), part('b')])).toEqual({ a: ['TASK-001-02'], b: [] });
  });
});

describe('a new plan', () => {
  const replan = (bench, ...subtasks) => bench.decide(edit, { title: 'Shout' }, NOW).split(...subtasks);

  test('keeps the id and branch of a subtask that stays, keeps dropped work, and uses no id twice', () => {
    const bench = new Bench().split(part('a'), part('b'), part('c', ['c.ts'], [1]));
    expect(replan(bench, part('d'), part('b')).task.subtasks).toMatchObject([
      { id: 'TASK-001-04', title: 'd' },
      { id: 'TASK-001-02', title: 'b', branch: 'constellation/TASK-001-02' },
      { id: 'TASK-001-01', state: 'cancelled', branch: 'constellation/TASK-001-01' },
    ]);
  });

  test('builds a merged subtask again', () => {
    const bench = new Bench().split(part('a')).report(build());
    expect(replan(bench, part('a')).run.item).toBe('TASK-001-01');
  });

  test('without subtasks goes to Rigel whole', () => {
    expect(replan(new Bench().split(part('a'), part('b'))).run.item).toBe('TASK-001');
  });
});
