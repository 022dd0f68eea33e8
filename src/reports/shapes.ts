import * as z from 'zod';
import { parseCriterionId } from '../core/ids.ts';
import type { Verdict } from '../core/verdict.ts';
import type { Trade } from '../core/workflows.ts';

// Forgiving about form (letter case, null for empty, one value for a list), strict about meaning.

const text = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string().trim().min(1));
const optionalText = z.preprocess((value) => (value === '' || value === null ? undefined : value), text.optional());
const criterionId = text
  .transform(parseCriterionId)
  .pipe(z.string().regex(/^[A-Z][\w.-]{0,19}$/, 'expected an id such as AC-01'));
const path = text.transform(tidyPath);
const wholeNumber = z.preprocess(
  (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
  z.int(),
);

/** One spelling for each path, so that two claims on it are seen to overlap. */
function tidyPath(file: string): string {
  const parts = file.split(/[\\/]/).filter((part) => part !== '' && part !== '.');
  return (/^[\\/]/.test(file) ? '/' : '') + parts.join('/') || '.';
}

function word<const Words extends readonly [string, ...string[]]>(...words: Words): z.ZodType<Words[number]> {
  const spell = (value: unknown): unknown =>
    words.find((known) => typeof value === 'string' && known.toLowerCase() === value.trim().toLowerCase()) ?? value;
  return z.preprocess(spell, z.enum(words));
}

function list<Entry>(entry: z.ZodType<Entry>): z.ZodType<Entry[]> {
  return z.preprocess((value) => (value === undefined || value === null ? [] : [value].flat()), z.array(entry));
}

function byCriterion<Value>(value: z.ZodType<Value>): z.ZodType<Record<string, Value>> {
  const isEmpty = (given: unknown): boolean =>
    given === undefined || given === null || (Array.isArray(given) && given.length === 0);
  return z
    .preprocess((given) => (isEmpty(given) ? {} : given), z.record(z.string(), value))
    .refine(
      (map) => new Set(Object.keys(map).map(parseCriterionId)).size === Object.keys(map).length,
      'a criterion stands twice',
    )
    .transform((map) => Object.fromEntries(Object.entries(map).map(([id, entry]) => [parseCriterionId(id), entry])));
}

const changedTests = list(z.object({ name: text, reason: text }));
const mapping = { tests: byCriterion(list(text)), manual: byCriterion(text) };
const findings = list(
  z.object({
    severity: word('critical', 'blocker', 'warning'),
    where: optionalText.transform((where) => where ?? ''),
    text,
  }),
);

export const BLOCKED_SHAPE: z.ZodType<Verdict> = z
  .object({ reason: optionalText })
  .transform(({ reason }) => ({ kind: 'blocked', reason: reason ?? 'see the report' }));

export const SHAPES: Record<Trade, z.ZodType<Verdict>> = {
  planner: z
    .object({
      verdict: word('READY'),
      criteria: list(
        z.object({
          id: criterionId,
          text,
          kind: word('new', 'kept')
            .nullish()
            .transform((kind) => kind ?? 'new'),
        }),
      ),
      subtasks: list(
        z.object({ title: text, files: list(path), criteria: list(criterionId), after: list(wholeNumber) }),
      ),
    })
    .transform(({ criteria, subtasks }) => ({ kind: 'plan', hasSpec: false, criteria, subtasks })),
  validator: z
    .object({ confidence: wholeNumber.pipe(z.int().min(1).max(5)), guards: list(text), questions: list(text) })
    .transform((block) => ({ kind: 'validation', ...block })),
  scout: z.object({ verdict: word('COMPLETE') }).transform(() => ({ kind: 'facts' })),
  builder: z
    .object({ verdict: word('COMPLETE', 'FAILED'), reason: optionalText, changedTests, ...mapping })
    .transform(({ verdict, tests, manual, ...rest }) => ({
      kind: 'build',
      complete: verdict === 'COMPLETE',
      ...(Object.keys({ ...tests, ...manual }).length > 0 && { mapping: { tests, manual } }),
      ...rest,
    })),
  reviewer: z
    .object({ verdict: word('APPROVED', 'REJECTED'), criteria: byCriterion(word('met', 'unmet')), findings })
    .transform(({ verdict, ...rest }) => ({ kind: 'review', approved: verdict === 'APPROVED', ...rest })),
  tester: z
    .object({
      verdict: word('PASS', 'FAIL'),
      ...mapping,
      changedTests,
      findings,
    })
    .transform(({ verdict, tests, manual, ...rest }) => ({
      kind: 'test',
      passed: verdict === 'PASS',
      mapping: { tests, manual },
      ...rest,
    })),
};
