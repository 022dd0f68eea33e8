import { describe, expect, test } from 'vitest';
import { claimsOverlap, findConflicts } from '../../src/core/claims.ts';
import { aTask } from './bench.ts';

test.each([
  ['src/a.ts', 'SRC/A.ts', true],
  ['src', 'src/deep/a.ts', true],
  ['.', 'a.ts', true],
  ['src/**/*.ts', 'src/deep/a.ts', true],
  ['src/*.{ts,js}', 'src/a.js', true],
  ['src/**/*.ts', 'src/deep', true],
  ['src/**', 'src/deep/*.ts', true],
  ['packages/*', 'packages/one/index.ts', true],
  ['**/*.yml', '.github', true],
  ['app/[id]/*.tsx', 'app/[id]/page.tsx', true],
  ['app/(shop)/*.tsx', 'app/(shop)/page.tsx', true],
  [`${'*a'.repeat(30)}b`, `${'a'.repeat(90)}.ts`, true],
  ['src/a.ts', 'src/a.tsx', false],
  ['src/a', 'src/ab/c.ts', false],
  ['src/*.ts', 'src/deep/a.ts', false],
  ['src/*.ts', 'test/*.ts', false],
  ['src/**/*.ts', 'src/**/*.css', false],
  ['app/[id]/page.tsx', 'app/i/page.tsx', false],
])('%s and %s overlap: %s', (a, b, expected) => {
  expect([claimsOverlap(a, b), claimsOverlap(b, a)]).toEqual([expected, expected]);
});

describe('conflicts', () => {
  const claiming = (number, state, ...subtasks) => ({
    ...aTask({}, `TASK-00${number}`),
    state,
    subtasks: subtasks.map(([file, state = 'todo'], index) => ({
      id: `TASK-00${number}-0${index + 1}`,
      files: [file],
      state,
    })),
  });

  test.each(['src/a.ts', 'src', 'src/*.ts'])('name both tasks where one claims %s', (claim) => {
    const tasks = [claiming(1, 'review', ['src/a.ts', 'done']), claiming(2, 'validating', [claim], ['b.ts'])];
    expect(findConflicts(tasks, new Map())).toEqual([{ file: 'src/a.ts', tasks: ['TASK-001', 'TASK-002'] }]);
  });

  test('name two subtasks of one task until one is merged', () => {
    const withFirst = (state) => findConflicts([claiming(1, 'developing', ['a.ts', state], ['a.ts'])], new Map());
    expect(withFirst('developing')).toEqual([{ file: 'a.ts', tasks: ['TASK-001-01', 'TASK-001-02'] }]);
    expect(withFirst('done')).toEqual([]);
  });

  test.each(['done', 'cancelled'])('leave out a task that is %s', (state) => {
    expect(findConflicts([claiming(1, state, ['a.ts']), claiming(2, 'developing', ['a.ts'])], new Map())).toEqual([]);
  });
});
