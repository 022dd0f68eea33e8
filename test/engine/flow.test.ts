import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, git, makeProject, write } from '../support/project.ts';
import { altair, deneb, playUntil, polaris, reach, rigel, vega } from '../support/scripted.ts';
import { at, BRANCH, changedOn, configure, quickProject, textOf } from './helpers.ts';

test("five scripted agents reach all-done, and the user's branch, index and files stay as they were", async () => {
  const project = await makeProject();
  project.git('switch', '-qc', 'mine');
  write(project.root, { 'staged.txt': 'staged', 'src/math.js': 'half-written', 'loose.txt': 'loose' });
  project.git('add', 'staged.txt');
  const checkout = () => [project.git('status', '--porcelain=v2', '--branch'), project.git('diff', 'HEAD')];
  const before = checkout();
  await project.ok('create', '--title', 'Add double');

  let action = await project.act('pipeline', 'task-1', '--exec');
  expect(action.stderr).toContain('uncommitted work');
  expect(action).toMatchObject({ task: 'TASK-001', run: 'TASK-001.r1', prompt: textOf(action.promptFile) });
  for (const path of [action.cwd, action.promptFile, action.reportFile])
    expect(isAbsolute(path) && path.startsWith(`${project.root}.worktrees`)).toBe(true);
  const stages = [];
  for (const play of [vega, deneb, rigel, altair, polaris]) {
    expect(action).toMatchObject({ action: 'spawn', exitCode: 0 });
    for (const part of ['Add double', action.cwd, action.run, '```verdict', 'BLOCKED'])
      expect(action.prompt).toContain(part);
    stages.push(`${action.agent} ${(await project.ok('show', '1')).state}`);
    action = await play(project, action);
  }

  expect(stages).toEqual(['vega planned', 'deneb validating', 'rigel developing', 'altair review', 'polaris test']);
  expect(action).toMatchObject({ action: 'all-done', pr: { url: null, draft: false, branch: BRANCH } });
  expect(textOf(action.pr.bodyFile)).toMatch(/AC-01.*proved/);
  expect(await project.act('pipeline', '1', '--exec')).toEqual(action);
  expect(changedOn(project)).toEqual(['src/double.js', 'test/double.test.js']);
  expect(checkout()).toEqual(before);
});

test('a preview changes nothing, and foresees the dispatch', async () => {
  const project = await quickProject();
  await project.ok('create', '--title', 'Add double');
  const world = () => [project.read('board.json'), project.git('for-each-ref'), readdirSync(project.home)];
  const before = world();
  const { preview, ...foreseen } = await project.act('pipeline', '1');
  expect([preview, world()]).toEqual([true, before]);
  expect(await project.act('pipeline', '1', '--exec')).toEqual(foreseen);
});

test('asking again, at once or from the worktree, gives the one open run', async () => {
  const project = await quickProject();
  await project.ok('create', '--title', 'Add double');
  const answers = await Promise.all([1, 2, 3].map(() => project.act('pipeline', '1', '--exec')));
  const [first, ...repeats] = answers.sort((a, b) => Number(a.resumed ?? 0) - Number(b.resumed ?? 0));
  repeats.push((await project.run(['pipeline', '1', '--exec'], { cwd: join(first.cwd, 'src') })).json);
  expect(first.resumed).toBeUndefined();
  for (const again of repeats) expect(again).toEqual({ ...first, resumed: true, startedAt: expect.any(String) });
  expect((await project.ok('show', '1')).runs).toHaveLength(1);
  expect(existsSync(join(first.cwd, 'board.json'))).toBe(false);
});

test('next runs as printed where paths and titles hold spaces, quotes and dollars', async () => {
  const project = await quickProject({ name: `Bob's "$HOME" \`app\` é` });
  await project.ok('create', '--title', '$(touch title); "x"');
  const done = await playUntil(project, await project.act('pipeline', '1', '--exec'));
  expect(project.git('log', '-1', '--format=%s', done.pr.branch)).toBe('$(touch title); "x"');
  expect(readdirSync(project.home)).toHaveLength(2);
});

test('next says just `constellation` where the shell finds this installation by that name', async () => {
  const project = await quickProject();
  mkdirSync(join(project.home, 'bin'));
  symlinkSync(BIN, join(project.home, 'bin', 'constellation'));
  project.env.PATH = join(project.home, 'bin') + delimiter + process.env.PATH;
  const dispatch = await reach(project, 'deneb');
  expect(dispatch.next).toMatch(/^constellation auto-process TASK-001 deneb /);
});

test.each([3, 50])('brief actions fit in 1 KB, with a folder name of %i letters', async (length) => {
  const [project, dispatch] = await at('rigel', { name: 'a'.repeat(length), flags: ['--brief'] });
  const reason = 'Ünusually lóng. '.repeat(100);
  const retry = await project.answer(dispatch, { verdict: 'FAILED', reason });
  const resumed = await project.act('pipeline', '1', '--exec', '--brief');
  const refusal = await project.answer(retry, { verdict: reason, changedTests: [1, 2, 3] });
  expect([retry.action, resumed.resumed, refusal.action]).toEqual(['retry', true, 'parse-error']);
  for (const action of [dispatch, retry, resumed, refusal]) {
    expect(Buffer.byteLength(action.stdout)).toBeLessThanOrEqual(1024);
    expect(action.next).toContain('--brief');
  }
  expect(resumed.prompt).toContain(resumed.promptFile);
  expect(resumed.prompt).toContain('r4.report.md');
  expect(textOf(resumed.promptFile)).toContain(reason.slice(0, 400));
  expect(await rigel(project, resumed)).toMatchObject({ agent: 'altair' });
});

test('without a test command no agent runs, unless the checks are waived', async () => {
  const project = await makeProject();
  configure(project, {});
  await project.ok('create', '--title', 'Checked');
  expect(await project.act('pipeline', '1', '--exec')).toMatchObject({ action: 'blocked', exitCode: 3 });
  expect(await project.ok('show', '1')).toMatchObject({ state: 'todo', runs: [] });
  const done = await reach(project, undefined, { create: ['--no-tests', 'docs only'] });
  expect(done.pr.draft).toBe(true);
  expect(textOf(done.pr.bodyFile)).toContain('docs only');
});

test('a base named master is recorded, and failing hooks and a missing identity stop nothing', async () => {
  const project = await quickProject({ branch: 'master' });
  project.commit({ 'README.md': 'start' });
  project.git('config', 'user.useConfigOnly', 'true');
  project.git('config', 'merge.ff', 'only');
  const dispatch = await reach(project, 'rigel');
  project.commit({ 'later.txt': 'The base has moved.' });
  const hooks = ['pre-commit', 'commit-msg', 'prepare-commit-msg', 'pre-merge-commit', 'post-checkout'];
  for (const hook of [...hooks, 'reference-transaction'])
    writeFileSync(join(project.root, '.git', 'hooks', hook), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  await playUntil(project, dispatch);
  expect(await project.ok('show', '1')).toMatchObject({ base: 'master' });
  expect(project.git('log', '--format=%an', `master..${BRANCH}`)).toBe('Constellation\nConstellation');
  expect(project.git('show', `${BRANCH}:later.txt`)).toBe('The base has moved.');
  await project.ok('move', '1', 'done');
  expect(project.git('show', `${BRANCH}:src/double.js`)).toContain('n * 2');
});

test.each([`refs/heads/${BRANCH}`, `refs/remotes/origin/${BRANCH}`])("a stranger's %s is not adopted", async (ref) => {
  const project = await quickProject();
  const foreign = project.git('commit-tree', 'HEAD^{tree}', '-p', 'HEAD', '-m', 'Foreign');
  project.git('update-ref', ref, foreign);
  const { cwd } = await reach(project, 'altair');
  expect(git(cwd, 'branch', '--show-current')).toBe(`${BRANCH}.2`);
  expect(git(cwd, 'log', '--format=%s')).not.toContain('Foreign');
  expect(project.git('rev-parse', ref)).toBe(foreign);
});

test('six tasks that start at once each get a worktree of their own', async () => {
  const project = await quickProject();
  const ids = ['1', '2', '3', '4', '5', '6'];
  for (const id of ids) await project.ok('create', '--title', `Task ${id}`);
  const dispatches = await Promise.all(ids.map((id) => project.act('pipeline', id, '--exec')));
  expect(dispatches.map(({ cwd }) => git(cwd, 'branch', '--show-current'))).toEqual(
    ids.map((id) => `constellation/TASK-00${id}`),
  );
  expect((await project.ok('list')).map(({ state }) => state)).toEqual(ids.map(() => 'planned'));
});
