import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { report, write } from '../support/project.ts';
import { altair, CRITERIA, deneb, rigel, SPEC, vega } from '../support/scripted.ts';
import { at, textOf } from './helpers.ts';

const failed = (run, prose) => report({ run, verdict: 'FAILED' }, prose);

async function handIn(project, agent, input, ...flags) {
  const { json, exitCode } = await project.run(['auto-process', '1', agent, '--report-file', '-', ...flags], { input });
  return { ...json, exitCode };
}

test('a report is applied once, whichever way its run is named', async () => {
  const [project, first] = await at('rigel', { settings: { limits: { retries: 9 } } });
  const ways = [
    (open, text) => handIn(project, 'rigel', text, '--run', open.run),
    (open, text) => {
      writeFileSync(open.reportFile, text);
      return project.act('auto-process', '1', 'RIGEL', '--report-file', open.reportFile);
    },
    (open, text) => handIn(project, 'rigel', `${failed('TASK-001.r3')}${text}${failed(open.run)}`),
  ];
  let open = first;
  for (const [index, way] of ways.entries()) {
    const retry = await way(open, failed(undefined, 'First words.'));
    expect(retry).toMatchObject({ action: 'retry', cycle: index + 1 });
    const board = project.read('board.json');
    expect(await way(open, failed(undefined, 'Other words.'))).toMatchObject({ run: retry.run, resumed: true });
    expect(project.read('board.json')).toBe(board);
    open = retry;
  }
  expect(await handIn(project, 'rigel', failed(undefined, 'New bytes.'))).toMatchObject({ cycle: 4 });
  expect(await handIn(project, 'rigel', failed(undefined, 'New bytes.'))).toMatchObject({ cycle: 4, resumed: true });
});

test('the same report, handed in three times at once, spends one retry', async () => {
  const [project] = await at('rigel');
  const answers = await Promise.all([1, 2, 3].map(() => handIn(project, 'rigel', failed())));
  for (const answer of answers) expect(answer).toMatchObject({ action: 'retry', run: 'TASK-001.r4', cycle: 1 });
  expect(answers.filter(({ resumed }) => !resumed)).toHaveLength(1);
});

test('a wrong agent, run or task, or an unreadable report, exits 2 and changes nothing', async () => {
  const [project, dispatch] = await at('deneb');
  const good = report({ confidence: 5 });
  write(project.home, { good, empty: ' \n', binary: Buffer.from([0xff, 0, 1]), large: 'x'.repeat(2 ** 21) + good });
  writeFileSync(dispatch.reportFile, good);
  const board = project.read('board.json');
  for (const [id, agent, file, cause, ...flags] of [
    ['1', 'rigel', 'good', 'waiting for Deneb'],
    ['1', 'vega', 'good', 'waiting for Deneb'],
    ['1', 'vega', 'good', 'is a run of Deneb', '--run', dispatch.run],
    ['1', 'deneb', 'good', 'no run', '--run', 'TASK-001.r9'],
    ['2', 'deneb', 'good', 'no task'],
    ['1', 'deneb', 'missing', 'does not exist'],
    ['1', 'deneb', 'empty', 'empty'],
    ['1', 'deneb', 'binary', 'binary'],
    ['1', 'deneb', 'large', 'too large'],
  ]) {
    const refusal = await project.act('auto-process', id, agent, '--report-file', join(project.home, file), ...flags);
    expect(refusal).toMatchObject({ exitCode: 2, error: expect.stringContaining(cause), hint: expect.any(String) });
  }
  expect(project.read('board.json')).toBe(board);
});

test("the block alone answers a parse error, and Vega's spec is kept", async () => {
  const [project, dispatch] = await at('vega');
  const refusal = await handIn(project, 'vega', SPEC);
  expect(refusal).toMatchObject({ action: 'parse-error', exitCode: 5, run: dispatch.run });
  expect(refusal.prompt).toContain('block alone');
  expect(await handIn(project, 'vega', dispatch.prompt)).toMatchObject({ action: 'parse-error' });
  writeFileSync(refusal.reportFile, report({ verdict: 'READY', criteria: CRITERIA }, ''));
  const next = await project.shell(refusal.next);
  expect(next.agent).toBe('deneb');
  expect(next.prompt).toContain('Add `double(n)` in src/double.js.');
});

test('prose and unknown verdict words never advance; the third stops, and the work is kept', async () => {
  const [project, dispatch] = await at('rigel');
  write(dispatch.cwd, { 'src/half.js': 'half' });
  expect(await handIn(project, 'rigel', 'I am not COMPLETE. Which file?')).toMatchObject({ exitCode: 5 });
  expect(await handIn(project, 'rigel', report({ verdict: 'MOSTLY' }))).toMatchObject({ exitCode: 5 });
  const stop = await handIn(project, 'rigel', '```verdict\n{"verdict": "COMPLETE"}');
  expect(stop).toMatchObject({ action: 'stop', exitCode: 4 });
  expect(project.git('show', 'constellation/TASK-001:src/half.js')).toBe('half');
  expect(await project.act('resume', '1')).toMatchObject({ action: 'spawn', agent: 'rigel', run: 'TASK-001.r4' });
});

test("Deneb reads only the spec; Rigel gets the plan shortened, with Deneb's guards", async () => {
  const [project, dispatch] = await at('vega');
  const spec = `## Technical Spec\n\n${'Detail. '.repeat(400)}SPEC-END`;
  const kept = '<!-- PASS-THROUGH -->\nHANDED-ON\n<!-- /PASS-THROUGH -->';
  const prose = `REASONING ${'and so on. '.repeat(400)}RAMBLING\n\n${kept}\n\n${spec}\n\n## Afterthoughts\n\nMUSING`;
  const cold = await vega(project, dispatch, {}, prose);
  expect(cold.prompt).toMatch(/double\(2\) is 4.*SPEC-END/s);
  expect(cold.prompt).not.toMatch(/REASONING|RAMBLING|MUSING/);
  const { prompt } = await deneb(project, cold, { confidence: 3, guards: ['Refuse NaN'] });
  for (const part of ['REASONING', 'HANDED-ON', spec, 'Refuse NaN']) expect(prompt).toContain(part);
  expect(prompt).not.toContain('RAMBLING');
  expect(textOf(/\/\S+r1\.report\.md/.exec(prompt)[0])).toContain('RAMBLING');
});

test('tokens and the values of copied files reach no prompt, action or body', async () => {
  const [value, token] = ['plum-orchard-7731', `ghp_${'a1B2c3D4e5F6'.repeat(3)}`];
  const files = { '.gitignore': '.env', '.env': `DB_PASSWORD=${value}\n` };
  const [project, dispatch] = await at('rigel', { files, settings: { copy: ['.env'] } });
  const leak = `I used ${value} and ${token}.`;
  const retry = await project.answer(dispatch, { verdict: 'FAILED', reason: leak }, { prose: leak });
  const review = await project.answer(retry, { verdict: 'COMPLETE' }, { prose: leak, files: { 'a.js': '1' } });
  const body = (await project.ok('pr', '1')).body;
  for (const text of [retry.stdout, textOf(retry.promptFile), review.stdout, body, project.read('board.json')]) {
    expect(text).toContain('redacted');
    expect(text).not.toMatch(new RegExp(`${value}|${token}`));
  }
});

test('a re-review is shown the earlier findings and what changed since', async () => {
  const [project, dispatch] = await at('altair');
  const reviewed = project.git('rev-parse', 'constellation/TASK-001');
  const findings = [{ severity: 'blocker', where: 'src/double.js:2', text: 'Overflows' }];
  const retry = await altair(project, dispatch, { findings });
  expect(retry).toMatchObject({ action: 'retry', agent: 'rigel', reason: expect.stringContaining('Overflows') });
  const { prompt } = await rigel(project, retry, { 'src/limit.js': '1' });
  expect(prompt).toContain('Overflows');
  expect(prompt).toContain(`git diff ${reviewed} HEAD`);
});
