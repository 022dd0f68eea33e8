import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, write } from '../support/project.ts';
import { altair, playUntil, rigel } from '../support/scripted.ts';
import { at, BRANCH, changedOn, textOf } from './helpers.ts';

function commit(cwd, files) {
  write(cwd, files);
  git(cwd, 'add', '-A');
  git(cwd, 'commit', '-m', 'By a scripted agent');
}

test.each([
  ['a detached HEAD', ['switch', '--detach']],
  ['an older commit', ['switch', '--detach', 'HEAD^']],
  ['a new branch', ['switch', '-c', 'feature']],
  ['a renamed branch', ['branch', '-m', 'feature']],
])('work left on %s is brought onto the branch', async (_, wander) => {
  const [project, dispatch] = await at('rigel');
  commit(dispatch.cwd, { a: 'a' });
  git(dispatch.cwd, ...wander);
  commit(dispatch.cwd, { b: 'b' });
  expect(await rigel(project, dispatch, { c: 'c' })).toMatchObject({ agent: 'altair' });
  expect(changedOn(project)).toEqual(['a', 'b', 'c']);
  expect(git(dispatch.cwd, 'status', '--short', '--branch')).toBe(`## ${BRANCH}`);
});

test("work left on the user's own branch is not committed there", async () => {
  const [project, dispatch] = await at('rigel');
  project.git('switch', '-c', 'mine');
  git(dispatch.cwd, 'switch', 'main');
  await rigel(project, dispatch, { a: 'a' });
  expect(changedOn(project)).toEqual(['a']);
  expect(project.git('rev-parse', 'main')).toBe(project.git('rev-parse', 'mine'));
});

test('commits that an agent rewrote away can still be found', async () => {
  const [project, review] = await at('altair');
  const earlier = project.git('rev-parse', BRANCH);
  const retry = await altair(project, review, { verdict: 'REJECTED' });
  git(retry.cwd, 'reset', '--hard', 'main');
  await playUntil(project, await rigel(project, retry, { a: 'a' }));
  expect(changedOn(project)).toEqual(['a']);
  expect(project.git('for-each-ref', '--contains', earlier)).toContain('refs/constellation/aside/');
});

test('a half-done rebase goes back to Rigel, and is finished once its conflict is resolved', async () => {
  const [project, dispatch] = await at('rigel');
  commit(dispatch.cwd, { a: 'ours\n' });
  commit(dispatch.cwd, { b: 'b' });
  project.commit({ a: 'theirs\n' });
  expect(() => git(dispatch.cwd, 'rebase', 'main')).toThrow();
  const retry = await rigel(project, dispatch, {});
  expect(retry).toMatchObject({ action: 'retry', reason: expect.stringContaining('conflicts in a') });
  expect(await rigel(project, retry, { a: 'both\n' })).toMatchObject({ agent: 'altair' });
  expect([changedOn(project), project.git('show', `${BRANCH}:a`)]).toEqual([['a', 'b'], 'both']);
  expect(git(dispatch.cwd, 'status')).not.toContain('rebas');
});

test('a base that conflicts goes back to Rigel until no marker is left', async () => {
  const [project, dispatch] = await at('rigel');
  project.commit({ 'src/math.js': 'theirs\n' });
  const retry = await rigel(project, dispatch, { 'src/math.js': 'ours\n' });
  expect(retry).toMatchObject({ action: 'retry', cycle: 1, reason: expect.stringContaining('src/math.js') });
  expect(textOf(retry.cwd, 'src/math.js')).toMatch(/<<<<<<<.*ours.*theirs/s);
  const again = await rigel(project, retry, {});
  expect(again).toMatchObject({ action: 'retry', cycle: 2, reason: expect.stringContaining('src/math.js') });
  expect(project.git('show', `${BRANCH}:src/math.js`)).toBe('ours');
  expect(await rigel(project, again, { 'src/math.js': 'both\n' })).toMatchObject({ agent: 'altair' });
  expect(project.git('branch', '--contains', 'main')).toContain(BRANCH);
});

test("a reviewer's edits and commits are set aside, not merged", async () => {
  const [project, dispatch] = await at('altair');
  const reviewed = project.git('rev-parse', BRANCH);
  commit(dispatch.cwd, { committed: '1' });
  write(dispatch.cwd, { loose: '2', 'src/double.js': '3' });
  const next = await altair(project, dispatch);
  expect(next).toMatchObject({ agent: 'polaris', stderr: expect.stringContaining('set aside') });
  expect([project.git('rev-parse', BRANCH), git(next.cwd, 'status', '--short')]).toEqual([reviewed, '']);
  const aside = project.git('diff', '--name-only', BRANCH, `refs/constellation/aside/${dispatch.run}`);
  expect(aside).toBe('committed\nloose\nsrc/double.js');
});

test('a deleted folder of worktrees is made again from the branch', async () => {
  const [project, dispatch] = await at('altair');
  rmSync(`${project.root}.worktrees`, { recursive: true });
  const again = await project.act('pipeline', '1', '--exec');
  expect(again).toMatchObject({ run: dispatch.run, prompt: textOf(again.promptFile) });
  expect(textOf(again.cwd, 'src/double.js')).toContain('n * 2');
  expect(await playUntil(project, again)).toMatchObject({ action: 'all-done' });
});

test("a person's own worktree in the place of ours is left alone", async () => {
  const [project, { cwd }] = await at('vega');
  project.git('worktree', 'remove', cwd);
  project.git('worktree', 'add', cwd, BRANCH);
  write(cwd, { unsaved: 'mine' });
  expect(await project.act('pipeline', '1', '--exec')).toMatchObject({ action: 'blocked' });
  expect(textOf(cwd, 'unsaved')).toBe('mine');
});

test.each([
  ['is renamed', { app: 'renamed' }],
  ['moves with its worktrees', { app: 'new/app', 'app.worktrees': 'new/app.worktrees' }],
  ['moves without them', { app: 'new/app' }],
])('uncommitted work survives where the repository %s', async (_, moves) => {
  const [project, dispatch] = await at('rigel');
  write(dispatch.cwd, { a: 'a' });
  mkdirSync(join(project.home, 'new'));
  for (const [from, to] of Object.entries(moves)) renameSync(join(project.home, from), join(project.home, to));
  project.root = join(project.home, moves.app);
  const again = await project.act('pipeline', '1', '--exec');
  expect(again).toMatchObject({ run: dispatch.run, prompt: expect.stringContaining(`${again.cwd},`) });
  expect(await rigel(project, again, { b: 'b' })).toMatchObject({ agent: 'altair' });
  expect(changedOn(project)).toEqual(['a', 'b']);
});

test('git clean -fdx in the checkout loses nothing', async () => {
  const [project, dispatch] = await at('rigel');
  project.git('clean', '-fdx');
  expect(await rigel(project, dispatch)).toMatchObject({ hint: expect.stringContaining('doctor --restore') });
  await project.run(['doctor', '--restore']);
  const review = await project.shell(dispatch.next);
  expect(review).toMatchObject({ agent: 'altair', prompt: expect.stringContaining('Add `double(n)`') });
});
