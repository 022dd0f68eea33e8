import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { git, makeProject, NODE_TEST, report, write } from '../support/project.ts';
import { FEATURE, playUntil, reach, rigel } from '../support/scripted.ts';
import { at, BRANCH, changedOn, configure, killGroup, makeGate, quickProject, textOf } from './helpers.ts';

const IMPATIENT = { CONSTELLATION_WAIT_SECONDS: '0' };

/** Rigel has finished, and the test command will stand at a gate, which it tells the id of the board's worker. */
async function beforeChecks(wrap = (line) => `${line} $PPID &&`) {
  const project = await makeProject();
  const gate = await makeGate(project);
  configure(project, { test: { ...NODE_TEST, command: `${wrap(gate.line)} ${NODE_TEST.command}` } });
  const dispatch = await reach(project, 'rigel');
  return { project, gate, dispatch, args: finish(dispatch) };
}

function finish(dispatch) {
  write(dispatch.cwd, FEATURE);
  writeFileSync(dispatch.reportFile, report({ verdict: 'COMPLETE' }));
  return ['auto-process', dispatch.task, 'rigel', '--run', dispatch.run];
}

/** Makes git stand at a gate whenever it writes the file `slow` into a worktree. */
async function gateCheckouts(project) {
  const gate = await makeGate(project);
  project.commit({ early: 'early', slow: 'slow' });
  write(project.root, { '.git/info/attributes': 'slow filter=gate' });
  project.git('config', 'filter.gate.smudge', `${gate.line} && cat`);
  return gate;
}

test('checks outlive a killed call, other commands go on, and a later call picks them up', async () => {
  const { project, gate, args } = await beforeChecks();
  const call = project.start(args, { detached: true });
  await gate.holds(1);
  await killGroup(call);
  const { json: wait } = await project.run(args, { env: IMPATIENT });
  expect(wait).toMatchObject({ action: 'wait' });
  const waived = await reach(project, 'altair', { create: ['--no-tests', 'docs'] });
  expect([waived.task, gate.waiting.size, gate.arrivals]).toEqual(['TASK-002', 1, 1]);
  gate.open();
  expect(await project.shell(wait.next)).toMatchObject({ action: 'spawn', agent: 'altair', run: 'TASK-001.r4' });
});

test('cancel ends the tests, and the waiting call stops', async () => {
  const { project, gate, args } = await beforeChecks();
  const call = project.act(...args);
  await gate.holds(1);
  await project.ok('cancel', '1');
  await gate.holds(0);
  expect(await call).toMatchObject({ action: 'stop' });
  gate.open();
  expect(await project.act('resume', '1')).toMatchObject({ agent: 'altair' });
});

test('a killed worker takes its tests with it, and the next call starts them again at no cost', async () => {
  const { project, gate, args } = await beforeChecks();
  await project.run(args, { env: IMPATIENT });
  await gate.holds(1);
  process.kill(Number([...gate.waiting.values()][0]), 'SIGKILL');
  await gate.holds(0);
  gate.open();
  expect(await project.act(...args)).toMatchObject({ action: 'spawn', agent: 'altair' });
});

test('a child of the tests that holds stdout neither delays the result nor survives', async () => {
  const { project, gate, args } = await beforeChecks((line) => `${line} &`);
  expect(await project.act(...args)).toMatchObject({ action: 'spawn', agent: 'altair' });
  expect(gate.arrivals).toBeGreaterThan(0);
  await gate.holds(0);
});

test('a slow set-up answers wait, and runs once', async () => {
  const project = await quickProject();
  const gate = await makeGate(project);
  configure(project, { test: false, setup: gate.line });
  await project.ok('create', '--title', 'Add double');
  const { json: wait, exitCode } = await project.run(['pipeline', '1', '--exec', '--brief'], { env: IMPATIENT });
  expect([wait.action, exitCode]).toEqual(['wait', 0]);
  await gate.holds(1);
  gate.open();
  const dispatch = await playUntil(project, await project.shell(wait.next), 'deneb');
  expect([dispatch.next.includes('--brief'), gate.arrivals]).toEqual([true, 1]);
});

test('a call killed while git makes the worktree can be repeated', async () => {
  const project = await quickProject();
  const gate = await gateCheckouts(project);
  await project.ok('create', '--title', 'Add double');
  const call = project.start(['pipeline', '1', '--exec'], { detached: true });
  await gate.holds(1);
  await killGroup(call);
  gate.open();
  const { cwd } = await project.act('pipeline', '1', '--exec');
  expect([textOf(cwd, 'slow'), git(cwd, 'status', '--short', '--branch')]).toEqual(['slow', `## ${BRANCH}`]);
});

test('a call killed while git merges can be repeated, and what a person wrote since is kept', async () => {
  const [project, dispatch] = await at('rigel');
  const gate = await gateCheckouts(project);
  const args = finish(dispatch);
  const call = project.start(args, { detached: true });
  await gate.holds(1);
  await killGroup(call);
  gate.open();
  write(dispatch.cwd, { note: 'mine' });
  expect(await project.act(...args)).toMatchObject({ action: 'spawn', agent: 'altair' });
  expect(changedOn(project)).toEqual(Object.keys(FEATURE));
  expect(project.git('show', 'refs/constellation/aside/TASK-001.merge:note')).toBe('mine');
});

test('the locks that a killed git leaves do not block the next call', async () => {
  const [project, dispatch] = await at('rigel');
  write(project.root, { [`.git/refs/heads/${BRANCH}.lock`]: '', '.git/worktrees/TASK-001/index.lock': '' });
  expect(await rigel(project, dispatch)).toMatchObject({ agent: 'altair' });
});
