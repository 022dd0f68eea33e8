import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { report } from '../support/project.ts';
import { altair, deneb, playUntil, polaris, rigel, vega } from '../support/scripted.ts';
import { at, split } from './helpers.ts';

test('every way back to Rigel spends a retry and escalates; the stop repeats until its command is run', async () => {
  const [project, first] = await at('rigel');
  const empty = await rigel(project, first, {});
  const rejected = await altair(project, await rigel(project, empty), { verdict: 'REJECTED' });
  const tester = await altair(project, await rigel(project, rejected));
  const failed = await polaris(project, tester, { verdict: 'FAIL' });
  expect(empty.reason).toContain('no change');
  expect([first, empty, rejected, failed].map(({ agent, cycle, model }) => [agent, cycle, model])).toEqual([
    ['rigel', undefined, 'default'],
    ['rigel', 1, 'default'],
    ['rigel', 2, 'standard'],
    ['rigel', 3, 'deep'],
  ]);

  const stop = await project.answer(failed, { verdict: 'FAILED' });
  expect(stop).toMatchObject({ action: 'stop', exitCode: 4 });
  expect(await project.act('pipeline', '1', '--exec')).toEqual(stop);
  const resumed = await project.shell(`${stop.hint.split('To go on: ')[1]} --note 'Try a table'`);
  expect(resumed).toMatchObject({ action: 'spawn', agent: 'rigel', prompt: expect.stringContaining('Try a table') });
  expect(await project.answer(resumed, { verdict: 'FAILED' })).toMatchObject({ action: 'retry', cycle: 1 });
});

test("Vega's faulty plans spend Vega's retries, not Rigel's", async () => {
  const [project, first] = await at('vega');
  expect(first.model).toBe('standard');
  const noSpec = await vega(project, first, {}, 'No spec.');
  const cyclic = await vega(project, noSpec, split({ after: [2] }, { after: [1] }));
  expect(noSpec).toMatchObject({ action: 'retry', agent: 'vega', reason: expect.stringContaining('Technical Spec') });
  expect(cyclic).toMatchObject({ agent: 'vega', cycle: 2, reason: expect.stringContaining('cycle') });
  const builder = await deneb(project, await vega(project, cyclic));
  expect(await project.answer(builder, { verdict: 'FAILED' })).toMatchObject({ agent: 'rigel', cycle: 1 });
});

test("low confidence stops with Deneb's questions, and the answer goes to Vega", async () => {
  const [project, dispatch] = await at('deneb');
  const stop = await deneb(project, dispatch, { confidence: 2, questions: ['Strings too?'] });
  expect(stop).toMatchObject({ action: 'stop', reason: expect.stringContaining('Strings too?') });
  const again = await project.act('resume', '1', '--note', 'Numbers only');
  expect(again).toMatchObject({ agent: 'vega', prompt: expect.stringMatching(/Strings too\?.*Numbers only/s) });
});

test('BLOCKED stops without spending a retry, and an agent cannot lift the stop', async () => {
  const [project, dispatch] = await at('rigel');
  const stop = await project.answer(dispatch, { verdict: 'BLOCKED', reason: 'No database' });
  expect(stop).toMatchObject({ action: 'stop', reason: expect.stringContaining('No database') });
  expect((await project.ok('show', '1')).retries).toBeUndefined();
  expect(await project.run(['resume', '1'], { cwd: dispatch.cwd })).toMatchObject({ exitCode: 3 });
});

test('the cap on runs outlives an edit, and resume grants fresh runs', async () => {
  const [project] = await at('rigel', { settings: { limits: { runs: 4 } } });
  await project.ok('edit', '1', '--desc', 'Triple it.');
  const stop = await vega(project, await project.act('pipeline', '1', '--exec'));
  expect(stop).toMatchObject({ action: 'stop', reason: expect.stringContaining('limits.runs') });
  expect(await playUntil(project, await project.act('resume', '1'))).toMatchObject({ action: 'all-done' });
});

test('reaching limits.usd stops, and resume grants a fresh budget', async () => {
  const [project, dispatch] = await at('deneb');
  writeFileSync(dispatch.reportFile, report({ confidence: 5 }));
  const stop = await project.shell(`${dispatch.next} --cost 25`);
  expect(stop).toMatchObject({ action: 'stop', reason: expect.stringContaining('limits.usd') });
  expect(await project.act('resume', '1')).toMatchObject({ action: 'spawn', agent: 'rigel' });
});
