import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../support/project.ts';
import { isAlive, makeFleet, until } from './fleet.ts';

const agents = (starts) =>
  starts()
    .map(({ agent }) => agent)
    .join(' ');

test('a scripted runner takes a task to a proved all-done, escalating on a retry, and keeps each log', async () => {
  const failed = { block: { verdict: 'FAILED' }, files: {} };
  const { project, run, starts } = await makeFleet({ rigel: [failed, failed] }, { tasks: [[]] });
  const { exitCode, actions, stderr } = await run('1');
  expect([exitCode, actions]).toMatchObject([0, [{ action: 'all-done', pr: { draft: false } }]]);
  expect(
    starts()
      .map(({ agent, model }) => `${agent}:${model}`)
      .join(' '),
  ).toBe('vega:standard deneb:default rigel:default rigel:default rigel:standard altair:standard polaris:default');
  expect(starts()[0]).toMatchObject({
    run: 'TASK-001.r1',
    cwd: join(project.home, 'app.worktrees/TASK-001'),
    prompt: expect.stringContaining('You are Vega'),
  });
  expect(stderr).toMatch(/TASK-001 rigel \(standard\) started, retry 2/);
  expect(stderr).not.toContain('\u001b');
  expect(project.read('.git/constellation/tasks/TASK-001/r1.log')).toContain('Technical Spec');
  expect((await project.ok('show', '1')).criteria[0].status).toBe('proved');
});

test('a rate limit and one crash are tried again, and spend no retry', async () => {
  const { project, run, starts } = await makeFleet({ rigel: [{ exit: 75 }, { exit: 1 }] });
  expect(await run('1')).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('rate limited') });
  expect(agents(starts)).toBe('vega deneb rigel rigel rigel altair polaris');
  expect((await project.ok('stats', '1')).totals).toMatchObject({ runs: 5, retries: 0 });
});

test('a second failure is blocked with its cause, and the same command goes on', async () => {
  const { project, run, starts } = await makeFleet({ deneb: [{ text: ' ' }, { exit: 2, text: 'no such model' }] });
  expect(await run('1')).toMatchObject({
    exitCode: 3,
    actions: [{ action: 'blocked', error: expect.stringContaining('no such model') }],
  });
  const stall = { kind: 'stall', reason: expect.stringContaining('no such model') };
  expect(await project.ok('status')).toMatchObject({ needsPerson: [stall], running: [] });
  expect((await run('1')).exitCode).toBe(0);
  expect(new Set(starts().map(({ run }) => run)).size).toBe(5);
});

test('an answer without a verdict is shown to the next process, and the third is a stop', async () => {
  const question = { text: 'Shall I go on?' };
  const { run, starts } = await makeFleet({ vega: [question, question, question] });
  expect(await run('1')).toMatchObject({ exitCode: 4, actions: [{ action: 'stop' }] });
  expect(starts()[1].prompt).toMatch(/Shall I go on\?[\s\S]*block alone/);
  expect(starts()).toHaveLength(3);
});

test('passing limits.runSeconds ends the agent and all of its children', async () => {
  const stuck = { hang: true, children: true };
  const { run, starts } = await makeFleet({ vega: [stuck, stuck] }, { settings: { limits: { runSeconds: 2 } } });
  expect((await run('1')).actions).toMatchObject([
    { action: 'blocked', error: expect.stringContaining('limits.runSeconds') },
  ]);
  expect(
    starts()
      .flatMap(({ pid, children }) => [pid, ...children])
      .map(isAlive),
  ).toEqual(Array(6).fill(false));
});

test('children that hold stdout do not hold up a finished agent, and end with it', async () => {
  const { run, starts } = await makeFleet({ vega: [{ children: true }] });
  expect((await run('1')).exitCode).toBe(0);
  expect(starts()[0].children.map(isAlive)).toEqual([false, false]);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s ends every process, and the same command finishes the task', async (signal, code) => {
  const { project, start, run, starts, started } = await makeFleet({ rigel: [{ hang: true, children: true }] });
  const runner = start('1');
  const { pid, children } = await started('rigel');
  const working = { needsPerson: [], running: [{ agent: 'rigel' }] };
  expect(await project.ok('status')).toMatchObject(working);
  runner.kill(signal);
  expect((await runner).exitCode).toBe(code);
  expect(await project.ok('status')).toMatchObject({ needsPerson: [{ kind: 'stall' }], running: [] });
  await project.act('pipeline', '1', '--exec');
  expect(await project.ok('status')).toMatchObject(working);
  await until(() => ![pid, ...children].some(isAlive));
  expect((await run('1')).exitCode).toBe(0);
  expect(agents(starts)).toBe('vega deneb rigel rigel altair polaris');
});

test('a second runner is blocked; after SIGKILL the next one ends what was left', async () => {
  const { start, run, started } = await makeFleet({ rigel: [{ hang: true, children: true }] });
  const first = start('1');
  const { children } = await started('rigel');
  expect(await run('1')).toMatchObject({
    exitCode: 3,
    actions: [{ error: expect.stringContaining('Another runner') }],
  });
  expect(children.map(isAlive)).toEqual([true, true]);
  first.kill('SIGKILL');
  await first;
  expect((await run('1')).exitCode).toBe(0);
  expect(children.map(isAlive)).toEqual([false, false]);
});

test('an answer that came in just before a kill is not paid for again', async () => {
  const { project, run, starts } = await makeFleet();
  await project.act('pipeline', '1', '--exec');
  const text = '```verdict\n{"verdict": "BLOCKED", "reason": "saved answer"}\n```';
  write(project.root, {
    '.git/constellation/tasks/TASK-001/r1.answer.json': JSON.stringify({ text, usage: { costUsd: 2 } }),
  });
  expect((await run('1')).actions).toMatchObject([{ action: 'stop', reason: expect.stringContaining('saved answer') }]);
  expect([starts(), (await project.ok('stats', '1')).totals.costUsd]).toEqual([[], 2]);
});

test('cancelling a task ends its agent', async () => {
  const { project, run, started } = await makeFleet({ rigel: [{ hang: true }] });
  const running = run('1');
  const { pid } = await started('rigel');
  await project.ok('cancel', '1');
  expect([(await running).exitCode, isAlive(pid)]).toEqual([4, false]);
});

test('of 300 MB of output only the end is kept, under a small heap', async () => {
  const { project, run } = await makeFleet(
    { deneb: [{ flood: 300 }] },
    { env: { NODE_OPTIONS: '--max-old-space-size=150' } },
  );
  expect((await run('1')).exitCode).toBe(0);
  expect(readFileSync(join(project.root, '.git/constellation/tasks/TASK-001/r2.log')).length).toBeLessThan(5 * 2 ** 20);
});

test('a runner that is unknown or not installed changes nothing', async () => {
  const { project } = await makeFleet({}, { settings: { runners: { mine: { command: ['no-such-agent-program'] } } } });
  const before = project.read('board.json');
  expect(await project.act('pipeline', '1', '--exec', '--runner', 'mine')).toMatchObject({
    action: 'blocked',
    error: expect.stringContaining('no-such-agent-program'),
  });
  expect((await project.run(['pipeline', '1', '--exec', '--runner', 'other'])).exitCode).toBe(2);
  expect((await project.run(['doctor', '--json'])).json.checks).toContainEqual(
    expect.objectContaining({ name: 'runner mine', status: 'error' }),
  );
  expect(project.read('board.json')).toBe(before);
});
