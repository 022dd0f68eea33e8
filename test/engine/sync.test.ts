import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeFleet } from '../headless/fleet.ts';
import { git, makeProject, write } from '../support/project.ts';
import { altair, FEATURE, playUntil, reach, rigel } from '../support/scripted.ts';
import { BRANCH, quickProject, textOf } from './helpers.ts';

// Without a GitHub remote. What needs one is in test/outside/github.

const SECOND = 'constellation/TASK-002';

function squash(project, branch = BRANCH) {
  project.git('merge', '--squash', branch);
  project.git('commit', '-m', 'Squashed');
}

function commitByHand(folder) {
  write(folder, { 'README.md': 'By a person.\n' });
  git(folder, 'add', 'README.md');
  git(folder, 'commit', '-m', 'Explain');
}

async function folderOf(project, id) {
  return join(project.root, (await project.ok('show', id)).worktree);
}

/** Two tasks in human-test. The second is stacked on the first, and rewrites its line. */
async function stacked() {
  const project = await quickProject();
  await reach(project, undefined, { files: { shared: 'one\n', first: 'x\n' } });
  await reach(project, undefined, { files: { shared: 'two\n' }, create: ['--after', '1'], flags: ['--stack'] });
  return project;
}

test('a change that is in the base is done, and its worktree goes unless it holds unsaved work', async () => {
  const project = await stacked();
  const folders = [await folderOf(project, '1'), await folderOf(project, '2')];
  expect(await project.ok('sync', '--all')).toMatchObject([{ outcome: 'unchanged' }, { outcome: 'unchanged' }]);
  write(folders[1], { 'notes.txt': 'unsaved' });
  project.git('merge', SECOND);
  const { stdout, stderr } = await project.run(['sync', '--all']);
  expect(stdout).toBe('TASK-001 (done): Merged into main.\nTASK-002 (done): Merged into main.');
  expect([existsSync(folders[0]), textOf(folders[1], 'notes.txt')]).toEqual([false, 'unsaved']);
  expect(stderr).toContain('holds unsaved work');
  expect(await project.ok('sync', '--all')).toEqual([]);
  expect(await project.ok('sync', '1')).toMatchObject([{ outcome: 'skipped' }]);
  for (const args of [[], ['1', '--all'], ['9']]) expect((await project.run(['sync', ...args])).exitCode).toBe(2);
});

test('a squash causes no conflict, and nothing is merged into a worktree that a person has switched', async () => {
  const project = await stacked();
  const folder = await folderOf(project, '2');
  squash(project);
  git(folder, 'switch', '-c', 'experiment');
  expect((await project.run(['sync', '2', '--json'])).json).toMatchObject([{ outcome: 'failed' }]);
  git(folder, 'switch', SECOND);
  expect(project.git('rev-parse', 'experiment')).toBe(project.git('rev-parse', SECOND));

  expect(await project.ok('sync', '2')).toMatchObject([{ outcome: 'updated', state: 'human-test' }]);
  expect(project.git('diff', '--name-only', `main...${SECOND}`)).toBe('shared');
  expect(await project.ok('sync', '2')).toMatchObject([{ outcome: 'unchanged' }]);
});

test('a merge that the board has no note of, as after a crash, is made good by the next sync', async () => {
  const project = await stacked();
  squash(project);
  const before = project.read('board.json');
  await project.ok('sync', '2');
  const merged = project.git('rev-parse', SECOND);
  write(project.root, { 'board.json': before });
  expect(await project.ok('sync', '2')).toMatchObject([{ outcome: 'updated', state: 'human-test' }]);
  expect(await project.ok('show', '2')).toMatchObject({ head: merged, baseCommit: project.git('rev-parse', 'main') });
});

test('a real conflict after a squash goes to Rigel, once', async () => {
  const project = await stacked();
  squash(project);
  project.commit({ shared: 'changed since\n' });
  const [{ outcome, next }] = await project.ok('sync', '2');
  const dispatch = await project.shell(next);
  expect([outcome, textOf(dispatch.cwd, 'shared')]).toEqual(['rejected', expect.stringContaining('<<<<<<<')]);
  await playUntil(project, await rigel(project, dispatch, { shared: 'both\n' }));
  expect(await project.ok('show', '2')).not.toHaveProperty('stackedOn');
  expect(project.git('diff', '--name-only', `main...${SECOND}`)).toBe('shared');
});

test('cancelling a prerequisite stops what is stacked on it, and resuming goes on without its change', async () => {
  const project = await stacked();
  await project.ok('cancel', '1');
  expect(await project.act('pipeline', '2', '--exec')).toMatchObject({ action: 'stop' });
  await project.act('resume', '2');
  const dispatch = await project.shell((await project.ok('sync', '2'))[0].next);
  await playUntil(project, await rigel(project, dispatch, { shared: 'two alone\n' }));
  expect(project.git('diff', '--name-only', `main...${SECOND}`)).toBe('shared');
  expect(project.git('show', `${BRANCH}:first`)).toBe('x');
});

test('a runner stacks a task only on a prerequisite that holds its others, and proves it against that', async () => {
  const waived = ['--no-tests', 'not the point'];
  const tasks = [waived, ['--after', '1', ...waived], waived, ['--after', '1', '2'], ['--after', '2', '3']];
  const { project, run } = await makeFleet({}, { tasks });
  const { actions } = await run('--all', '--stack');
  expect(actions.map(({ action }) => action)).toEqual(Array(4).fill('all-done'));
  expect(await project.ok('show', '4')).toMatchObject({
    stackedOn: 'TASK-002',
    base: 'main',
    baseCommit: project.git('rev-parse', SECOND),
    criteria: [{ status: 'proved' }],
  });
  expect(await project.act('pipeline', '5', '--exec', '--stack')).toMatchObject({ action: 'blocked' });
  await project.ok('create', '--title', 'Not stacked', '--after', '1');
  expect(await project.act('pipeline', '6', '--exec')).toMatchObject({ action: 'blocked' });
});

test('checks that outlast one sync are picked up by the next, also by two at once', async () => {
  const project = await makeProject();
  await project.ok('create', '--title', 'Add double', '--workflow', 'quick', '--criterion', 'double(2) is 4');
  const first = await project.act('pipeline', '1', '--exec');
  await altair(project, await rigel(project, first, FEATURE, { tests: { 'AC-01': ['doubles'] } }));
  commitByHand(first.cwd);
  const { json } = await project.run(['sync', '1', '--json'], { env: { CONSTELLATION_WAIT_SECONDS: '0' } });
  expect(json).toMatchObject([{ outcome: 'updated', state: 'developing' }]);
  await Promise.all([project.ok('sync', '--all'), project.ok('sync', '--all')]);
  expect(await project.ok('show', '1')).toMatchObject({ state: 'review', checked: project.git('rev-parse', BRANCH) });
  expect(await altair(project, await project.shell(json[0].next))).toMatchObject({ action: 'all-done' });
});

test("a person's commit on a mission's branch is reviewed, though its subtasks were", async () => {
  const project = await quickProject();
  await project.ok('create', '--title', 'The feature');
  await project.ok('create', '--parent', '1', '--title', 'A part');
  const worker = await project.answer(await project.act('mission', '1'), { verdict: 'COMPLETE' });
  for (const reviewer of (await rigel(project, worker)).dispatches) await altair(project, reviewer);
  commitByHand(await folderOf(project, '1'));
  const { dispatches } = await project.shell((await project.ok('sync', '--all'))[0].next);
  expect(dispatches).toMatchObject([{ agent: 'inspector' }, { agent: 'analyst' }]);
});

test("a person's commit that breaks a test goes to Rigel, not to Polaris", async () => {
  const project = await makeProject();
  await reach(project);
  const folder = await folderOf(project, '1');
  write(folder, { 'src/math.js': 'exports.add = () => 0;\n' });
  git(folder, 'commit', '-am', 'Break add');
  await project.ok('sync', '1');
  expect(await project.act('pipeline', '1', '--exec')).toMatchObject({ action: 'retry', agent: 'rigel' });
});

test("an edit does not lift the stop for a cancelled prerequisite; resume takes that task's change out", async () => {
  const [edited, resumed] = [await stacked(), await stacked()];
  for (const project of [edited, resumed]) await project.ok('cancel', '1');
  await edited.ok('edit', '2', '--desc', 'Another');
  expect((await edited.act('pipeline', '2', '--exec')).action).toBe('stop');
  await resumed.act('resume', '2');
  expect(textOf(await folderOf(resumed, '2'), 'first')).toBeNull();
});
