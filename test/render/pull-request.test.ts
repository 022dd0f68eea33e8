import { describe, expect, test } from 'vitest';
import { draftReason, renderBody } from '../../src/render/pull-request.ts';
import { aTask } from '../core/bench.ts';
import { HOSTILE, markupIn } from './markup.ts';

const COMMIT = 'c'.repeat(40);
const PROVED = { id: 'AC-01', text: 'greets', kind: 'new', status: 'proved', tests: ['says hello'] };

function submission({ task = {}, evidence = {}, ...rest } = {}) {
  return {
    task: { ...aTask(), criteria: [PROVED], ...task },
    evidence: evidence && {
      base: 'b'.repeat(40),
      commit: COMMIT,
      size: { files: 2, added: 9, removed: 1 },
      command: 'npm test',
      totals: { passed: 7, failed: 0, skipped: 0 },
      dependsOnChange: true,
      failingOnBase: [],
      also: [],
      changedTests: [],
      testConfiguration: [],
      remarks: [],
      ...evidence,
    },
    finished: true,
    summaries: [],
    warnings: [],
    ...rest,
  };
}

/** The same text in every place that outside text can reach. */
function filledWith(text, count) {
  const texts = Array(count).fill(text);
  const status = (index) => (index % 2 === 0 ? 'passed' : 'untested');
  return submission({
    task: {
      description: text,
      stop: { reason: text },
      criteria: texts.map((_, n) => ({
        id: `AC-${n}`,
        text,
        kind: 'new',
        status: status(n),
        tests: texts.slice(0, 5),
        why: text,
      })),
      changedTests: texts.map(() => ({ name: text, reason: text })),
      flaky: texts,
      runs: texts.map(() => ({ agent: 'rigel', retry: { cycle: 1, reason: text } })),
    },
    evidence: { remarks: texts, failingOnBase: texts, testConfiguration: texts },
    finished: false,
    summaries: texts,
    warnings: texts.map(() => ({ severity: 'warning', where: text, text })),
  });
}

const rowsOf = (body) => body.split('\n').filter((line) => line.startsWith('| **AC-'));
const foreignMarkup = (body) =>
  body.split('\n').flatMap((line) => markupIn(line.replace(/<br>|<\/?(details|summary)>|^- \[ \]/g, ' ')));

test('the body shows each criterion with its status and tests, and what was measured', () => {
  const manual = { ...PROVED, id: 'AC-02', text: 'looks right', status: 'untested', tests: [], why: 'needs eyes' };
  const kept = { ...PROVED, id: 'AC-03', status: 'passed', why: 'kept' };
  const task = { criteria: [PROVED, manual, kept], changedTests: [{ name: 'old', reason: 'renamed' }], flaky: ['odd'] };
  const body = renderBody(submission({ task, evidence: { testConfiguration: ['vitest.config.ts'] } }));
  expect(body).toMatch(/^\*\*1 of 3 criteria proved\*\*/);
  expect(rowsOf(body)).toEqual([
    '| **AC-01** greets | ✅&nbsp;proved | `says hello` |',
    '| **AC-02** looks right | 👤&nbsp;untested |  |',
    '| **AC-03** greets | ☑️&nbsp;passed | `says hello`<br>_kept_ |',
  ]);
  const facts = ['- [ ] **AC-02** looks right (needs eyes)', '`old`: renamed', '`odd`', '`vitest.config.ts`'];
  for (const fact of [...facts, COMMIT, '`npm test`']) expect(body).toContain(fact);
});

describe('a draft', () => {
  test.each([
    [/waived.*docs only/, { evidence: { waived: 'docs only' } }],
    [/no criterion has a test/, { task: { criteria: [{ ...PROVED, status: 'untested', tests: [] }] } }],
    [/depend on the change/, { evidence: { dependsOnChange: false } }],
    [/unfinished.*stopped: stuck/, { finished: false, evidence: null, task: { stop: { reason: 'stuck' } } }],
  ])('says why first: %s', (reason, facts) => {
    const [first] = renderBody(submission(facts)).split('\n');
    expect(first).toMatch(/^> \*\*Draft:\*\*/);
    expect(first).toMatch(reason);
  });

  test('is not needed for a proof, or where all behaviour is kept', () => {
    const task = { criteria: [{ ...PROVED, kind: 'kept', status: 'passed' }] };
    expect(draftReason(submission())).toBeNull();
    expect(draftReason(submission({ task, evidence: { dependsOnChange: false } }))).toBeNull();
  });
});

test.each(HOSTILE)('%j stays text wherever it stands', (text) => {
  const body = renderBody(filledWith(text, 2));
  const headings = (markdown) => markdown.match(/^#.*/gm);
  expect(foreignMarkup(body)).toEqual([]);
  expect(headings(body)).toEqual(headings(renderBody(filledWith('plain', 2))));
  expect(rowsOf(body).map((row) => row.match(/(?<!\\)\|/g).length)).toEqual([4, 4]);
});

test.each(['word ', '語', '<'])("100 long criteria of %j fit GitHub's limit, with nothing left out", (unit) => {
  const body = renderBody(filledWith(unit.repeat(2000), 100));
  expect(Buffer.byteLength(body)).toBeLessThanOrEqual(65_536);
  expect(rowsOf(body)).toHaveLength(100);
  expect(body).toContain(COMMIT);
});

test('a body that cannot fit is cut between lines, and says so', () => {
  const body = renderBody(filledWith('<img src=x>'.repeat(3), 500));
  expect(Buffer.byteLength(body)).toBeLessThanOrEqual(65_536);
  expect(body).toMatch(/\|\n\n_The rest did not fit\._\n$/);
  expect(foreignMarkup(body)).toEqual([]);
});
