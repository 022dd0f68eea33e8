import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { git, report, write } from '../support/project.ts';
import { playUntil, reach, rigel } from '../support/scripted.ts';
import { at, BRANCH, changedOn, quickProject, textOf } from './helpers.ts';

test('an edit keeps the work, returns to planning, and voids the late report', async () => {
  const [project, dispatch] = await at('rigel');
  write(dispatch.cwd, { 'src/half.js': 'half' });
  await project.ok('edit', '1', '--priority', 'high');
  expect(await project.act('pipeline', '1', '--exec')).toMatchObject({ run: dispatch.run });
  await project.ok('edit', '1', '--desc', 'Triple it.');
  expect(changedOn(project)).toEqual(['src/half.js']);
  const planner = await rigel(project, dispatch, {});
  expect(planner).toMatchObject({ agent: 'vega', prompt: expect.stringContaining('Triple it.') });
});

test.each(['edit', 'cancel'])('what an agent goes on writing after a person ran %s is kept', async (command) => {
  const [project, dispatch] = await at('rigel');
  await project.ok(command, '1', ...(command === 'edit' ? ['--title', 'Add triple'] : []));
  const late = await rigel(project, dispatch);
  expect(changedOn(project)).toEqual(['src/double.js', 'test/double.test.js']);
  expect(late).toMatchObject(command === 'edit' ? { agent: 'vega' } : { action: 'stop' });
});

test('cancel commits the work and stops; resume goes on from there', async () => {
  const [project, dispatch] = await at('rigel');
  write(dispatch.cwd, { 'src/half.js': 'half' });
  expect(await project.ok('cancel', '1')).toMatchObject({ state: 'cancelled' });
  expect(changedOn(project)).toEqual(['src/half.js']);
  expect(await project.act('pipeline', '1', '--exec')).toMatchObject({ action: 'stop', exitCode: 4 });
  expect(await project.act('resume', '1')).toMatchObject({ action: 'spawn', agent: 'rigel', cwd: dispatch.cwd });
});

test('reject returns to Rigel with the note, and every later state is passed again', async () => {
  const [project] = await at();
  await project.ok('reject', '1', '--note', 'Document it');
  const dispatch = await project.act('pipeline', '1', '--exec');
  expect(dispatch).toMatchObject({ agent: 'rigel', prompt: expect.stringContaining('Document it') });
  await playUntil(project, dispatch, undefined, { files: { 'README.md': 'double' } });
  const { runs } = await project.ok('show', '1');
  expect(runs.slice(5).map(({ agent }) => agent)).toEqual(['rigel', 'altair', 'polaris']);
  expect(changedOn(project)).toEqual(['README.md', 'src/double.js', 'test/double.test.js']);
});

test('move skips no state and no guard', async () => {
  const [project] = await at('altair');
  for (const state of ['test', 'human-test', 'done'])
    expect(await project.run(['move', '1', state])).toMatchObject({ exitCode: 3 });
  expect(await project.ok('show', '1')).toMatchObject({ state: 'review' });
});

test.each([
  ['nothing unsaved', () => {}, false],
  ['a new file', (cwd) => write(cwd, { 'notes.txt': 'mine' }), true],
  ['a detached commit', (cwd) => git(cwd, 'switch', '-qd') + git(cwd, 'commit', '--allow-empty', '-m', 'Mine'), true],
])('move done, with %s in the worktree', async (_, leave, isKept) => {
  const [project, dispatch] = await at('polaris');
  await playUntil(project, dispatch);
  leave(dispatch.cwd);
  const { exitCode, stderr } = await project.run(['move', '1', 'done']);
  expect([exitCode, existsSync(dispatch.cwd), stderr.includes('unsaved')]).toEqual([0, isKept, isKept]);
  expect(changedOn(project)).toContain('src/double.js');
});

const lines = (changes) => Array.from({ length: 9 }, (_, index) => `${changes[index] ?? index}\n`).join('');

function squash(project) {
  project.git('merge', '--squash', BRANCH);
  project.git('commit', '-m', 'Squashed');
  project.git('update-ref', '-d', `refs/heads/${BRANCH}`);
}

test.each([
  ['a merge', (project) => project.git('merge', '--no-ff', '-m', 'Merged', BRANCH)],
  ['a squash', squash],
  [
    'a squash between other changes to the same file',
    (project) => {
      project.commit({ list: lines({ 2: 'before' }) });
      squash(project);
      project.commit({ list: lines({ 2: 'before', 4: 'ours, reworded' }) });
    },
  ],
])('--after is blocked until %s', async (_, land) => {
  const project = await quickProject({ files: { list: lines({}) } });
  await reach(project, undefined, { files: { list: lines({ 4: 'ours' }) } });
  await project.ok('create', '--title', 'Later', '--after', '1');
  await project.ok('move', '1', 'done');
  expect(await project.act('pipeline', '2', '--exec')).toMatchObject({ action: 'blocked', exitCode: 3 });
  land(project);
  expect(textOf((await project.act('pipeline', '2', '--exec')).cwd, 'list')).toContain('ours');
});

test('a prerequisite that has only begun blocks; once cancelled, it stops its dependant', async () => {
  const [project] = await at('vega');
  await project.ok('create', '--title', 'Later', '--after', '1');
  expect(await project.act('pipeline', '2', '--exec')).toMatchObject({ action: 'blocked' });
  await project.ok('cancel', '1');
  const stop = await project.act('pipeline', '2', '--exec');
  expect(stop).toMatchObject({ action: 'stop', reason: expect.stringContaining('TASK-001') });
  expect(await project.act('resume', '2')).toMatchObject({ agent: 'vega' });
});

test('a late report that names no run gets the current action', async () => {
  const project = await quickProject();
  await reach(project, 'rigel');
  await project.ok('edit', '1', '--title', 'Another');
  const late = await project.run(['auto-process', '1', 'rigel', '--report-file', '-'], {
    input: report({ verdict: 'COMPLETE' }),
  });
  expect(late.json).toMatchObject({ action: 'spawn', agent: 'vega' });
});

test("after an edit, the planner and the builder are told of a dropped subtask's work", async () => {
  const project = await quickProject();
  const subtasks = ['a', 'b'].map((title) => ({ title, files: [title] }));
  write((await reach(project, 'rigel', { plan: { subtasks } })).dispatches[0].cwd, { a: 'half done' });
  await project.ok('edit', '1', '--title', 'Another');
  const planner = await project.act('pipeline', '1', '--exec');
  for (const { prompt } of [planner, await playUntil(project, planner, 'rigel')])
    expect(prompt).toContain(`a (${BRANCH}-01)`);
});
