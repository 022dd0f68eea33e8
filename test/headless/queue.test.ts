import { expect, test } from 'vitest';
import { makeFleet } from './fleet.ts';

const settings = { test: false };
const outcomes = (actions) => actions.map(({ task, action }) => `${Number(task.slice(5))} ${action}`);

test('--all goes by priority; a stop holds up no other; waiting and cancelled tasks are left', async () => {
  const tasks = [['--priority', 'low'], ['--priority', 'critical'], [], ['--after', '1'], []];
  const { project, run } = await makeFleet({ 'TASK-002 deneb': [{ block: { confidence: 1 } }] }, { tasks, settings });
  await project.ok('cancel', '5');
  const { exitCode, actions } = await run('--all');
  expect([exitCode, outcomes(actions)]).toEqual([4, ['2 stop', '3 all-done', '1 all-done']]);
  expect(await run('--all')).toMatchObject({ exitCode: 0, actions: [] });
});

test('--jobs runs tasks side by side, and takes up one that is created meanwhile', async () => {
  const { project, run, started } = await makeFleet({ rigel: [{ meet: 3 }] }, { tasks: [[], []], settings });
  const running = run('--all', '--jobs', '3');
  await started('rigel');
  await project.ok('create', '--title', 'A late one');
  expect(outcomes((await running).actions).sort()).toEqual(['1 all-done', '2 all-done', '3 all-done']);
});

test('a named task that waits for another is blocked, after the other has run', async () => {
  const { run } = await makeFleet({}, { tasks: [[], ['--after', '1', '--priority', 'high']], settings });
  const { exitCode, actions } = await run('2', '1');
  expect([exitCode, outcomes(actions)]).toEqual([3, ['1 all-done', '2 blocked']]);
});

test('subtasks run side by side, and one that is blocked does not lose the work of the other', async () => {
  const subtasks = ['a', 'b', 'c'].map((title) => ({ title, files: [`src/${title}.js`] }));
  const script = {
    vega: [{ more: { subtasks } }],
    rigel: [{ meet: 3 }],
    'TASK-001-02 rigel': [{ meet: 3, exit: 1 }, { exit: 1 }],
  };
  const { project, run } = await makeFleet(script);
  expect((await run('1')).exitCode).toBe(3);
  expect((await project.ok('show', '1')).subtasks.map(({ state }) => state)).toEqual(['done', 'developing', 'done']);
  expect((await run('1')).exitCode).toBe(0);
  expect(project.git('ls-tree', '--name-only', 'constellation/TASK-001:src').split('\n')).toHaveLength(4);
});

test('a mission runs under a runner, with the checks after each worker', async () => {
  const { project, starts } = await makeFleet({}, { tasks: [[], ['--parent', '1'], ['--parent', '1']] });
  expect(await project.act('mission', '1', '--runner', 'scripted')).toMatchObject({
    action: 'all-done',
    summary: { tasks: 2 },
  });
  expect(starts()).toHaveLength(8);
  expect((await project.ok('pr', '1')).body).toContain('4 tests passing');
});

test('flags that need a runner say so', async () => {
  const { project } = await makeFleet();
  for (const args of [['--all', '--exec'], ['1', '2', '--exec'], ['1', '--runner', 'scripted'], [], ['1', '--all']]) {
    expect(await project.run(['pipeline', ...args])).toMatchObject({ exitCode: 2, json: { hint: expect.any(String) } });
  }
});
