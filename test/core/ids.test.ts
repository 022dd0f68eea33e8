import { expect, test } from 'vitest';
import { parseCriterionId, parseId, parseRunId } from '../../src/core/ids.ts';
import { InputError } from '../../src/system/errors.ts';

test.each([
  ['TASK-001', 'TASK-001', 'TASK-001'],
  ['task-1', 'TASK-001', 'TASK-001'],
  [' 1 ', 'TASK-001', 'TASK-001'],
  ['1234', 'TASK-1234', 'TASK-1234'],
  ['1-2', 'TASK-001', 'TASK-001-02'],
  ['TASK-001-100', 'TASK-001', 'TASK-001-100'],
])('"%s" names %s and %s', (text, task, item) => {
  expect(parseId(text)).toEqual({ task, item });
});

test.each(['', 'TASK-', '-1', '1.5', '1e3', '../1', '1-2-3', '9'.repeat(30)])('"%s" is no id', (text) => {
  expect(() => parseId(text)).toThrow(InputError);
});

test.each([
  ['r2', 'TASK-007.r2'],
  ['task-1.R02', 'TASK-001.r2'],
  ['TASK-001-03.r2', 'TASK-001.r2'],
  ['TASK-001', null],
  ['RUN', null],
])('the run "%s" is %s', (text, run) => {
  expect(parseRunId(text, 'TASK-007')).toBe(run);
});

test('criteria are spelt one way', () => {
  expect(['ac1', 'AC_1', 'AC-001', '1'].map(parseCriterionId)).toEqual(Array(4).fill('AC-01'));
  expect(parseCriterionId('req-1')).toBe('REQ-1');
});
