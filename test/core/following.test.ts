import { expect, test } from 'vitest';
import { follow } from '../../src/core/following.ts';
import { nextStep } from '../../src/core/next-step.ts';
import { Bench, LIMITS } from './bench.ts';

test.each([
  ['a failed check', false, 'cap'],
  ["a person's comment", true, 'dispatch'],
])('%s grants fresh retries, and only a person renews the budget', (_, byPerson, step) => {
  const bench = new Bench();
  bench.reach('human-test');
  const before = { ...bench.task, retries: { rigel: 3 } };
  const after = follow(before, { byPerson: false }, { file: 'feedback.md', keys: ['k'], summary: 'news', byPerson });
  expect([after.state, after.retries, after.approval]).toEqual(['developing', undefined, undefined]);
  expect(nextStep(after, { ...LIMITS, runs: before.runs.length })?.kind).toBe(step);
});
