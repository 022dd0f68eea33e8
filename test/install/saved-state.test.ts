import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, makeProject, Project, tempFolder, write } from '../support/project.ts';
import { reach, rigel } from '../support/scripted.ts';

// `ci save` and `ci restore`, over a remote that only looks like GitHub's. The agents are scripted.

const URL = 'http://github.localhost/acme/app.git';
const ENV = { CONSTELLATION_STATE_KEY: 'a key for the tests, of some length' };
const STATE = 'refs/constellation/state/issue-7';

async function makeRemote(create) {
  const bare = tempFolder();
  git(bare, 'init', '--bare');
  const connect = (project) => {
    project.git('remote', 'add', 'origin', URL);
    project.git('config', `url.${bare}.insteadOf`, URL);
    return project;
  };
  const project = connect(await makeProject({ settings: { test: false }, env: ENV }));
  project.git('push', 'origin', 'main');
  const created = await create(project);
  const board = JSON.parse(project.read('board.json'));
  board.tasks[0].issue = { number: 7, url: '' };
  write(project.root, { 'board.json': JSON.stringify(board) });
  const clone = () => {
    const fresh = new Project(tempFolder(), 'other-name', ENV);
    git(fresh.home, 'init', fresh.root);
    connect(fresh).git('fetch', 'origin');
    fresh.git('checkout', 'main');
    return fresh;
  };
  return { bare, project, created, clone };
}

const createTask = (project) => project.ok('create', '--title', 'A task');

test("a subtask's half-resolved merge goes on in another clone", async () => {
  const subtasks = ['a', 'b'].map((name) => ({ title: name, files: [`${name}.txt`], criteria: ['AC-01'] }));
  const { project, created, clone } = await makeRemote((made) => reach(made, 'rigel', { plan: { subtasks } }));
  await rigel(project, created.dispatches[0], { 'both.txt': 'a\n' });
  const retry = await rigel(project, created.dispatches[1], { 'both.txt': 'b\n' });
  write(retry.cwd, { 'notes.txt': 'Half done.', 'src/math.js': null });
  await project.ok('ci', 'save', '7');

  const other = clone();
  await other.ok('ci', 'restore', '7');
  const resumed = await other.act('pipeline', '1', '--exec');
  expect(resumed).toMatchObject({ run: retry.run, resumed: true, cwd: expect.stringContaining(other.home) });
  expect(readFileSync(join(resumed.cwd, 'both.txt'), 'utf8')).toContain('<<<<<<<');
  const review = await rigel(other, resumed, { 'both.txt': 'a\nb\n' });
  expect(review.agent).toBe('altair');
  expect(git(review.cwd, 'diff', '--name-status', 'main')).toBe('A\tboth.txt\nA\tnotes.txt\nD\tsrc/math.js');
});

test('a save during a call takes along no file of its lock', async () => {
  const { bare, project } = await makeRemote(createTask);
  const records = '.git/constellation/tasks/TASK-001';
  write(join(project.root, records), { 'task.lock': '', 'task.lock.holder': 'live', 'r1.report.md': 'A report' });
  await project.ok('ci', 'save', '7');
  expect(git(bare, 'ls-tree', '--name-only', STATE)).toBe('board\nrecord.r1.report.md');
});

test('a push that fails once is tried again, and a clone that is behind cannot save over another', async () => {
  const { bare, project, clone } = await makeRemote(createTask);
  writeFileSync(join(bare, 'hooks', 'pre-receive'), '#!/bin/sh\nrm "$0"\nexit 1\n', { mode: 0o755 });
  await project.ok('ci', 'save', '7');
  const other = clone();
  await other.ok('ci', 'restore', '7');
  await other.ok('edit', '1', '--title', 'Newer');
  await other.ok('ci', 'save', '7');
  expect((await project.run(['ci', 'save', '7'])).exitCode).toBe(3);
  expect(git(bare, 'rev-parse', STATE)).toBe(other.git('rev-parse', STATE));
});

test("an outage is no fresh start, and one issue's state does not open as another's", async () => {
  const { bare, project, clone } = await makeRemote(createTask);
  await project.ok('ci', 'save', '7');
  const other = clone();
  const refusal = async (issue) => (await other.run(['ci', 'restore', issue])).stderr;
  expect(await refusal('8')).toContain('no task of issue 8');
  git(bare, 'update-ref', STATE.replace('7', '8'), STATE);
  expect(await refusal('8')).toContain('does not open');
  write(bare, { HEAD: null });
  expect(await refusal('7')).toContain('git ls-remote failed');
});
