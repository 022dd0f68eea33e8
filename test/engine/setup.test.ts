import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, write } from '../support/project.ts';
import { altair, playUntil, rigel } from '../support/scripted.ts';
import { at, BRANCH, changedOn, quickProject, textOf } from './helpers.ts';

const settings = { setup: 'node setup.js', copy: ['.env'] };
const SETUP = `const fs = require('fs');
if (process.env.OFFLINE) throw new Error('the registry is down');
for (const folder of ['node_modules', 'generated']) fs.mkdirSync(folder, { recursive: true });
for (const file of ['node_modules/dep.js', 'generated/types.js', 'new.lock']) fs.writeFileSync(file, 'made');
fs.writeFileSync('old.lock', String(Math.random()));
`;
const files = { 'setup.js': SETUP, 'old.lock': 'tracked' };

async function outfitted() {
  const project = await quickProject({ settings, files });
  write(project.root, { '.env': 'MODE=test\n' });
  await project.ok('create', '--title', 'Add double');
  return project;
}

test('set-up output and copied files are there, and are never committed, even when staged', async () => {
  const project = await outfitted();
  const first = await project.act('pipeline', '1', '--exec');
  const lock = textOf(first.cwd, 'old.lock');
  const dispatch = await playUntil(project, first, 'rigel');
  expect(['.env', 'new.lock', 'old.lock'].map((file) => textOf(first.cwd, file))).toEqual([
    'MODE=test\n',
    'made',
    lock,
  ]);
  git(dispatch.cwd, 'add', '-A');
  // The new manifest makes the set-up run again.
  const review = await rigel(project, dispatch, { 'generated/mine.js': 'work', 'package.json': '{}' });
  expect(textOf(first.cwd, 'old.lock')).not.toBe(lock);
  await playUntil(project, review);
  expect(changedOn(project)).toEqual(['generated/mine.js', 'package.json']);
  await project.ok('move', '1', 'done');
  expect(textOf(first.cwd, 'setup.js')).toBeNull();
});

test('set-up output does not stand in the way of a base that has the same files', async () => {
  const [project, dispatch] = await at('rigel', { settings, files });
  project.commit({ 'new.lock': 'from the base', 'old.lock': 'from the base' });
  expect(await rigel(project, dispatch, { a: 'a' })).toMatchObject({ agent: 'altair' });
  expect(changedOn(project)).toEqual(['a']);
  expect(project.git('show', `${BRANCH}:new.lock`)).toBe('from the base');
});

test('a worktree that an agent cleaned is set up again', async () => {
  const [project, dispatch] = await at('rigel', { settings, files });
  git(dispatch.cwd, 'clean', '-fdx');
  expect(textOf((await rigel(project, dispatch)).cwd, 'node_modules/dep.js')).toBe('made');
});

test('a broken machine is blocked, before and after work began, and costs no run', async () => {
  const project = await outfitted();
  const offline = async () => (await project.run(['pipeline', '1', '--exec'], { env: { OFFLINE: '1' } })).json;
  const blocked = { action: 'blocked', error: expect.stringContaining('exited with 1') };
  expect(await offline()).toMatchObject(blocked);
  const review = await playUntil(project, await project.act('pipeline', '1', '--exec'), 'altair');
  rmSync(review.cwd, { recursive: true });
  expect([await offline(), await offline()]).toMatchObject([blocked, blocked]);
  expect(await project.act('pipeline', '1', '--exec')).toMatchObject({ run: 'TASK-001.r4' });
  expect(textOf(review.cwd, 'new.lock')).toBe('made');
});

test('a set-up that only the branch breaks is named in the prompt, until it is mended', async () => {
  const [project, dispatch] = await at('rigel', { settings, files });
  const broken = { 'setup.js': 'process.exit(7)', 'package.json': '{}' };
  const retry = await project.answer(dispatch, { verdict: 'FAILED' }, { files: broken });
  expect(retry.prompt).toMatch(/works on the base.*exited with 7/s);
  const review = await rigel(project, retry, { 'setup.js': SETUP });
  expect(review).toMatchObject({ agent: 'altair', prompt: expect.not.stringContaining('exited with 7') });
  expect(await altair(project, review)).toMatchObject({ agent: 'polaris', stderr: '' });
});

test('links are followed: to the git folder, to a copied file, and inside a copied folder', async () => {
  const project = await quickProject({ settings: { copy: ['.env', 'local'] } });
  write(project.home, { 'shared.env': 'MODE=test\n' });
  write(project.root, { 'local/own': '' });
  for (const link of ['.env', 'local/.env']) symlinkSync(join(project.home, 'shared.env'), join(project.root, link));
  renameSync(join(project.root, '.git'), join(project.home, 'elsewhere'));
  symlinkSync(join(project.home, 'elsewhere'), join(project.root, '.git'));
  await project.ok('create', '--title', 'Add double');
  const dispatch = await playUntil(project, await project.act('pipeline', '1', '--exec'), 'rigel');
  write(dispatch.cwd, { '.env': 'changed', 'local/.env': 'changed' });
  expect(textOf(project.home, 'shared.env')).toBe('MODE=test\n');
});
