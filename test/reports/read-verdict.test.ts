import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { verdictWord } from '../../src/core/verdict.ts';
import { namedRuns } from '../../src/reports/blocks.ts';
import { shorten, summary, withDraft } from '../../src/reports/excerpts.ts';
import { outline } from '../../src/reports/markdown.ts';
import { readVerdict } from '../../src/reports/read-verdict.ts';

const SEEDED = { seed: 20260101, numRuns: 500 };
const PASS = '{"verdict": "COMPLETE"}';
const FAIL = '{"verdict": "FAILED"}';
const fence = (body, info = 'verdict', marker = '```') => `${marker}${info}\n${body}\n${marker}`;
const ofRun = (run, verdict) => fence(`{"run": "${run}", "verdict": "${verdict}"}`);

function read(report, trade = 'builder', more = {}) {
  return readVerdict(report, { task: 'TASK-001', run: 'TASK-001.r12', trade, criteria: ['AC-01'], ...more });
}

/** The verdict's word, or the error. */
function said(...reading) {
  const { verdict, error } = read(...reading);
  return error ?? verdictWord(verdict);
}

const readBlock = (block, trade) => read(fence(JSON.stringify(block)), trade);

test.each([
  ['tildes', fence(PASS, 'verdict', '~~~')],
  ['a longer fence', fence(PASS, 'verdict', '`````')],
  ['indentation', fence(PASS).replace(/^/gm, '      ')],
  ['a list item', `1. ${fence(PASS).replaceAll('\n', '\n   ')}`],
  ['a json tag', fence(PASS, 'json')],
  ['both tags', fence(PASS, 'json verdict')],
  ['no tag', fence(PASS, '')],
  ['any letter case', fence('{"Verdict": " complete "}', ' VERDICT ')],
  ['YAML', fence('run: TASK-001.r12\nverdict: COMPLETE # done\nchangedTests:', 'yaml')],
  ['JSON with tabs', fence('\t{\n\t\t"verdict":\t"COMPLETE"\n\t}')],
  ['YAML with tabs', fence('verdict: COMPLETE\nchangedTests:\n\t- name: a\n\t  reason: b')],
  ['trailing commas and single quotes', fence("{'verdict': 'COMPLETE', changedTests: [],}")],
  ['CRLF', `Done.\n\n${fence(PASS)}\n`.replaceAll('\n', '\r\n')],
  ['a byte-order mark', `\uFEFF${fence(PASS)}`],
  ['one line', `\`\`\`verdict ${PASS}\`\`\``],
  ['the fence closed on the last line of JSON', `\`\`\`verdict\n${PASS}\`\`\``],
  ['unknown keys', fence('{"verdict": "COMPLETE", "mood": {"a": [1]}, "//": "a note"}')],
  ['the whole answer in a fence', fence(`# Done\n${fence('a()', 'ts')}\n${fence(PASS)}`, 'markdown')],
  ['the whole answer in a longer fence', fence(`# Done\n${fence(PASS)}`, 'md', '````')],
  ['one closing fence for both', `\`\`\`markdown\n# Done\n${fence(PASS)}`],
  ['words round the fenced answer', `Here:\n${fence(`# Done\n${fence(PASS)}`, 'markdown')}\nAnything else?`],
  ['a Markdown sample first', `${fence('# Usage', 'markdown')}\nI added that.\n${fence(PASS)}`],
  ['text and code after it', `${fence(PASS)}\nThe verdict: FAILED, just joking.\n${fence(FAIL, 'json')}`],
  ['an unclosed code fence before it', `\`\`\`ts\na();\n\n${fence(PASS)}`],
  ['an earlier block of its own', `${fence(FAIL)}\nThen I mended it.\n${fence(PASS)}`],
  ['blocks of other runs', [ofRun('r1', 'FAILED'), fence(PASS), ofRun('TASK-002.r12', 'FAILED')].join('\n')],
  ['a block quote after it', `${fence(PASS)}\n\n${fence(FAIL).replace(/^/gm, '> ')}`],
  ['only quoted blocks tagged', `${ofRun('TASK-001.r1', 'FAILED')}\n${fence(PASS, 'json')}`],
  ['another run named in a string', fence('{"note": "as before, run: r1", "verdict": "COMPLETE"}')],
])('a block is read with %s', (_, report) => {
  expect(said(report)).toBe('COMPLETE');
});

test.each([
  ['prose', 'All done. Verdict: COMPLETE', /no fenced block/],
  ['bare JSON', PASS, /no fenced block/],
  ["another run's block", ofRun('TASK-001.r1', 'COMPLETE'), /names the run TASK-001\.r1,/],
  ['a block inside quoted data', fence(fence(PASS), 'data', '````'), /no fenced block/],
])('%s is no verdict', (_, report, error) => {
  expect(said(report)).toMatch(error);
});

test.each([
  ['is cut off', `\`\`\`verdict\n${PASS}`, /cut off/],
  ['hides in a fence that never closes', `~~~\nlog\n${fence(FAIL)}`, /cut off/],
  ['is broken', fence('{\n"verdict": "COMPLETE",\n"changedTests": [}'), /not valid JSON.*line 3/],
  ['is empty', fence(''), /one JSON object/],
  ['is a list', fence(`[${PASS}]`), /one JSON object/],
  ['holds two objects', fence(`${PASS}\n${FAIL}`), /not valid JSON/],
  ['holds two documents', fence('verdict: COMPLETE\n---\nverdict: FAILED'), /more than one document/],
  ['has a key twice', fence('{"verdict": "FAILED", "verdict": "COMPLETE"}'), /"verdict" twice/],
  ['has a key in two spellings', fence('{"verdict": "COMPLETE", "Verdict": "FAILED"}'), /"verdict" twice/],
  ['has a comment that would swallow a key', fence('{"verdict": "COMPLETE", // a\n"changedTests": []}'), /comment/],
  ["has another agent's word", fence('{"verdict": "APPROVED"}'), /invalid\. verdict/],
  ['is too long', fence(`{"verdict": "COMPLETE", "a": "${'a'.repeat(200_000)}"}`), /over 200000/],
  ['nests in brackets', fence(`a: '${']'.repeat(9000)}'\nb: ${'['.repeat(9000)}`), /nests deeper/],
  ['nests in dashes', fence('- '.repeat(9000)), /nests deeper/],
  ['has many aliases', fence(`a: &a 1\nb: [${'*a, '.repeat(200)}]`), /aliases/],
  [
    'multiplies aliases',
    fence(`a0: &a0 [x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n')}`),
    /alias/,
  ],
])('where the last block %s, an earlier pass does not count', (_, last, error) => {
  expect(said(`${fence(PASS)}\n\nOn second thoughts:\n\n${last}`)).toMatch(error);
});

describe('a verdict stated beside the report', () => {
  test('stands in for a missing block', () => {
    const { verdict } = read('No access to the API.', 'builder', { stated: 'BLOCKED' });
    expect(verdict).toEqual({ kind: 'blocked', reason: 'No access to the API.' });
  });

  test('must agree with a block, and does not mend one', () => {
    const stating = (report) => said(report, 'builder', { stated: 'COMPLETE' });
    expect(stating(fence(PASS))).toBe('COMPLETE');
    expect(stating(fence(FAIL))).toMatch(/says COMPLETE, but .* says FAILED/);
    expect(stating('```verdict\n{"verdict": "FAI')).toMatch(/cut off/);
  });
});

describe("each trade's block", () => {
  test.each(['planner', 'validator', 'builder', 'reviewer', 'tester'])('a %s may be BLOCKED', (trade) => {
    expect(readBlock({ verdict: 'blocked', reason: 'No key' }, trade).verdict.reason).toBe('No key');
  });

  test('a plan is spelt one way', () => {
    const files = ['./src/a.ts', 'src\\b.ts', 'src//lib/./', './', '/srv'];
    const subtasks = [{ title: 'a', files, criteria: 'ac1', after: ['2'] }];
    expect(readBlock({ verdict: 'READY', criteria: [{ id: 1, text: 'greets' }], subtasks }, 'planner').verdict).toEqual(
      {
        kind: 'plan',
        hasSpec: false,
        criteria: [{ id: 'AC-01', text: 'greets', kind: 'new' }],
        subtasks: [
          { title: 'a', files: ['src/a.ts', 'src/b.ts', 'src/lib', '.', '/srv'], criteria: ['AC-01'], after: [2] },
        ],
      },
    );
  });

  test("a plan's spec may stand in the answer that lacked the block", () => {
    const { verdict } = read(fence('{"verdict": "READY"}'), 'planner', { draft: '## Technical Spec\nAdd greet().' });
    expect(verdict.hasSpec).toBe(true);
  });

  test.each([0, 6, 3.5, 'high', null, true])('%j is no confidence', (confidence) => {
    expect(readBlock({ confidence }, 'validator').error).toContain('confidence');
  });

  test('a confidence may be quoted, and a lone guard need be no list', () => {
    const { verdict } = readBlock({ confidence: '3', guards: 'Mind the gap' }, 'validator');
    expect(verdict).toMatchObject({ confidence: 3, guards: ['Mind the gap'], questions: [] });
  });

  test.each([
    [{ verdict: 'REJECTED' }, /^REJECTED$/],
    [{ criteria: { ac1: 'Met' } }, /^APPROVED$/],
    [{ criteria: {} }, /leaves out AC-01/],
    [{ criteria: { 'AC-01': 'partly' } }, /invalid/],
    [{ criteria: { ac1: 'unmet', 'AC-01': 'met' } }, /twice/],
    [{ criteria: { ac1: 'met' }, Findings: { severity: 'Blocker', text: 'leaks' } }, /^REJECTED$/],
    [{ criteria: { ac1: 'met' }, findings: [{ severity: 'major', text: 'leaks' }] }, /severity/],
  ])('the review %j gives %s', (block, expected) => {
    expect(said(fence(JSON.stringify({ verdict: 'APPROVED', ...block })), 'reviewer')).toMatch(expected);
  });

  test("a tester's block maps criteria and declares tests", () => {
    const changed = [{ name: 'old', reason: 'renamed' }];
    const block = { verdict: 'PASS', tests: { ac1: 'greets' }, manual: [], changed_tests: changed };
    expect(readBlock(block, 'tester').verdict).toEqual({
      kind: 'test',
      passed: true,
      mapping: { tests: { 'AC-01': ['greets'] }, manual: {} },
      changedTests: changed,
      findings: [],
    });
  });
});

test('runs are named last first, and not by an id that was cut off', () => {
  const report = `${ofRun('r3', 'FAILED')}\n${ofRun('r4', 'FAILED')}\n\`\`\`verdict\n{"run": "TASK-001.r1`;
  expect(namedRuns(outline(report), 'TASK-001')).toEqual(['TASK-001.r4', 'TASK-001.r3']);
});

describe('for any report', () => {
  const piece = fc.constantFrom(
    ...['```', '```verdict', '```json', '````', '~~~', '```markdown', '> ', '- ', '## Technical Spec', '---', '\t'],
    ...['{', '}', '[', ']', '"', ':', ',', '&a ', '*a', '!!set ', '? ', 'verdict: ', 'run: r1', '"verdict": "FAILED"'],
    ...['\n', '\n', '\n', '\r', '<!-- PASS-THROUGH -->', '__proto__: ', 'x'.repeat(800)],
  );
  const noise = fc
    .array(fc.oneof(piece, piece, fc.string({ unit: 'binary' })), { maxLength: 40, size: 'max' })
    .map((pieces) => pieces.join(''));

  test('nothing throws, and without the word nothing passes', () => {
    const property = fc.property(noise, noise, (prose, body) => {
      for (const report of [prose, `${prose}\n${fence(body)}`]) {
        expect(said(report)).not.toBe('COMPLETE');
        expect(withDraft(report, prose).endsWith(report)).toBe(true);
        expect(summary(shorten(report, 'whole.md')).length).toBeLessThanOrEqual(report.length + 100);
      }
    });
    fc.assert(property, SEEDED);
  });

  test('no other value of `verdict` passes', () => {
    const nearMiss = fc.constantFrom('INCOMPLETE', 'NOT COMPLETE', 'COMPLETE?', 'COMPLETED', 'PASS', ['COMPLETE']);
    const property = fc.property(fc.oneof(fc.jsonValue(), nearMiss), (verdict) => {
      expect(readBlock({ verdict }, 'builder')).toHaveProperty('error');
    });
    fc.assert(property, SEEDED);
  });

  const bodies = [
    JSON.stringify({ run: 'TASK-001.r12', verdict: 'COMPLETE', changedTests: [{ name: 'a', reason: 'b' }] }, null, 1),
    'run: TASK-001.r12\nverdict: COMPLETE\nreason: done',
  ];

  test.each(['verdict', 'json', ''])('a cut anywhere in the last block, tagged "%s", leaves no verdict', (info) => {
    for (const before of ['', `${fence(PASS, info)}\nBut then:\n`]) {
      for (const last of bodies.flatMap((body) => [fence(body, info), fence(body, info, '~~~')])) {
        expect(said(before + last)).toBe('COMPLETE');
        for (let end = '```'.length; end < last.length; end++) {
          expect(read(before + last.slice(0, end)), last.slice(0, end)).toHaveProperty('error');
        }
      }
    }
  });
});
