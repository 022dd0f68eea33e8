import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeProject, testFile, write } from '../support/project.ts';
import { deneb, playUntil, reach, rigel } from '../support/scripted.ts';
import { at, BRANCH, changedOn, quickProject, split, textOf } from './helpers.ts';

const tasksOf = (action) => (action.dispatches ?? [action]).map(({ task }) => task.slice(-2));

test('independent subtasks run side by side, and are merged and cleared away', async () => {
  const [project, action] = await at('rigel', { plan: split('a', 'b', 'c') });
  const [a, b, c] = action.dispatches;
  expect([action.action, new Set([a.cwd, b.cwd, c.cwd]).size]).toEqual(['spawn-parallel', 3]);
  const again = await project.act('pipeline', '1', '--exec');
  expect(again).toMatchObject({ resumed: true, dispatches: [a, b, c].map(({ run }) => ({ run })) });
  const waiting = { action: 'wait', exitCode: 0, waitingFor: [b.run, c.run] };
  expect(await rigel(project, a, { a: 'a' })).toMatchObject(waiting);
  expect(await project.shell(a.next)).toMatchObject(waiting);
  const answers = await Promise.all([rigel(project, b, { b: 'b' }), rigel(project, c, { c: 'c' })]);
  expect(answers.filter(({ agent, resumed }) => agent === 'altair' && !resumed)).toHaveLength(1);
  expect(changedOn(project)).toEqual(['a', 'b', 'c']);
  expect([a, b, c].filter(({ cwd }) => existsSync(cwd))).toEqual([]);
  expect(project.git('branch', '--list', `${BRANCH}-*`)).toBe('');
});

test('subtasks that share files or come after another start from the merged work', async () => {
  const [project, first] = await at('rigel', { plan: split('lib', 'lib/*.js', { files: ['c'], after: [2] }) });
  const second = await rigel(project, first, { 'lib/a.js': 'a' });
  expect(textOf(second.cwd, 'lib/a.js')).toBe('a');
  const third = await rigel(project, second, { 'lib/b.js': 'b' });
  expect(textOf(third.cwd, 'lib/b.js')).toBe('b');
  expect([first, second, third].flatMap(tasksOf)).toEqual(['01', '02', '03']);
  expect(await rigel(project, third, { c: 'c' })).toMatchObject({ agent: 'altair' });
});

test('a conflict between subtasks keeps both branches, and goes back until it is resolved', async () => {
  const [project, { dispatches }] = await at('rigel', { plan: split('a', 'b') });
  await rigel(project, dispatches[0], { shared: 'first\n' });
  const retry = await rigel(project, dispatches[1], { shared: 'second\n' });
  expect(retry).toMatchObject({ action: 'retry', task: 'TASK-001-02', reason: expect.stringContaining('shared') });
  const again = await rigel(project, retry, {});
  expect(again).toMatchObject({ task: 'TASK-001-02', cycle: 2 });
  expect([BRANCH, `${BRANCH}-02`].map((branch) => project.git('show', `${branch}:shared`))).toEqual([
    'first',
    'second',
  ]);
  expect(await rigel(project, again, { shared: 'both\n' })).toMatchObject({ agent: 'altair' });
  expect(project.git('show', `${BRANCH}:shared`)).toBe('both');
});

test("when one stops, the others' reports apply and nothing new starts", async () => {
  const [project, { dispatches }] = await at('rigel', { plan: split('a', 'b', { files: ['c'], after: [2] }) });
  expect(await project.answer(dispatches[0], { verdict: 'BLOCKED', reason: 'No key' })).toMatchObject({ exitCode: 4 });
  expect(await rigel(project, dispatches[1], { b: 'b' })).toMatchObject({ action: 'stop' });
  expect(changedOn(project)).toEqual(['b']);
  expect((await project.ok('show', '1')).subtasks.map(({ state }) => state)).toEqual(['developing', 'done', 'todo']);
  expect(tasksOf(await project.act('resume', '1'))).toEqual(['01', '03']);
});

test('complete-subtask takes its argument as the verdict, and each subtask counts its own retries', async () => {
  const [project, { dispatches }] = await at('rigel', { plan: split('a', 'b') });
  const complete = async (id, verdict, input) =>
    (await project.run(['complete-subtask', id, verdict, '--report-file', '-'], { input })).json;
  const block = '```verdict\n{"verdict": "FAILED"}\n```';
  expect(await complete('1-1', 'COMPLETE', block)).toMatchObject({ action: 'parse-error' });
  expect(await complete('1-1', 'failed', 'No luck.')).toMatchObject({ task: 'TASK-001-01', cycle: 1 });
  expect(await complete('1-2', 'FAILED', 'No luck.')).toMatchObject({ task: 'TASK-001-02', cycle: 1 });
  const unnamed = await project.run(['auto-process', '1', 'rigel', '--report-file', '-'], { input: block });
  expect(unnamed).toMatchObject({ exitCode: 2, json: { hint: expect.stringContaining('--run') } });
  write(dispatches[0].cwd, { a: 'a' });
  expect(await complete('1-1', 'COMPLETE', 'Done.')).toMatchObject({ action: 'wait' });
  expect(changedOn(project)).toEqual(['a']);
});

test("next-subtask dispatches one or all, a person's subtasks among them", async () => {
  const [project, validator] = await at('deneb', { plan: split('a', 'b', 'c') });
  expect(await project.act('next-subtask', '1')).toMatchObject({ action: 'blocked', exitCode: 3 });
  await deneb(project, validator);
  await project.ok('create', '--parent', '1', '--title', 'Write the docs');
  expect(tasksOf(await project.act('next-subtask', '1', '--parallel'))).toEqual(['01', '02', '03']);
  for (const number of ['01', '02', '03', '04']) {
    const dispatch = await project.act('next-subtask', '1');
    expect(dispatch).toMatchObject({ action: 'spawn', task: `TASK-001-${number}` });
    await rigel(project, dispatch, { [number]: 'done' });
  }
  expect(changedOn(project)).toEqual(['01', '02', '03', '04']);
});

test('a subtask made before planning is shown to Vega, and built', async () => {
  const project = await quickProject();
  await project.ok('create', '--title', 'Add double');
  await project.ok('create', '--parent', '1', '--title', 'Write the docs');
  const planner = await project.act('pipeline', '1', '--exec');
  expect(planner.prompt).toContain('Write the docs');
  await playUntil(project, planner);
  expect((await project.ok('show', '1')).subtasks).toMatchObject([{ id: 'TASK-001-01', state: 'done' }]);
});

test('after an edit, each subtask goes on from all that was merged, with its own unmerged work', async () => {
  const plan = split('a', 'b', 'c');
  const [project, { dispatches }] = await at('rigel', { plan });
  await rigel(project, dispatches[0], { a: 'a' });
  await rigel(project, dispatches[1], { b: 'b' });
  write(dispatches[2].cwd, { c: 'half' });
  await project.ok('edit', '1', '--desc', 'Triple it.');
  const again = await playUntil(project, await project.act('pipeline', '1', '--exec'), 'rigel', { plan });
  const [a, , c] = again.dispatches;
  expect([textOf(a.cwd, 'b'), textOf(c.cwd, 'c')]).toEqual(['b', 'half']);
});

test("the checks run after the last merge, and a failure there is the task's retry", async () => {
  const project = await makeProject();
  const { dispatches } = await reach(project, 'rigel', { plan: split('src/a.js', 'test/a.test.js') });
  const tests = { 'test/a.test.js': testFile('src/a.js', { 'is two': 'assert.equal(lib.a, 2)' }) };
  expect(await rigel(project, dispatches[1], tests)).toMatchObject({ action: 'wait' });
  const retry = await rigel(project, dispatches[0], { 'src/a.js': 'exports.a = 1;\n' });
  expect(retry).toMatchObject({ action: 'retry', task: 'TASK-001', reason: expect.stringContaining('is two') });
});

test('of two reports that come at once, only one is answered with the next dispatch', async () => {
  const project = await quickProject();
  const subtasks = ['a', 'b'].map((title) => ({ title, files: [title] }));
  const { dispatches } = await reach(project, 'rigel', { plan: { subtasks } });
  const answers = await Promise.all(dispatches.map((dispatch) => rigel(project, dispatch, { [dispatch.task]: 'x' })));
  expect(answers.map(({ action }) => action).sort()).toEqual(['spawn', 'wait']);
});
