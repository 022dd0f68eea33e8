import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, report, write } from '../support/project.ts';
import { altair, rigel } from '../support/scripted.ts';
import { BRANCH, changedOn, eventually, makeGate, quickProject } from './helpers.ts';

// Small cases of what `npm run stress` has found.

const HOLDER = '.git/constellation/tasks/TASK-001/task.lock.holder';
const QUICK = ['--workflow', 'quick', '--criterion', 'It works'];
const MANUAL = { manual: { 'AC-01': 'By eye' } };

/** The shortest way to a builder's run. */
async function building(project) {
  const { id } = await project.ok('create', '--title', 'Add double', ...QUICK);
  return project.act('pipeline', id, '--exec');
}

function leaveFiles(project, ...paths) {
  for (const [index, path] of paths.entries()) {
    write(project.root, { [path]: '' });
    utimesSync(join(project.root, path), 1000 + index, 1000 + index);
  }
}

function commitDetached(cwd, name) {
  git(cwd, 'switch', '--detach', BRANCH);
  git(cwd, 'commit', '--allow-empty', '-m', name);
  return git(cwd, 'rev-parse', 'HEAD');
}

/** Holds a call in its merge, at the gate. The filter that does so runs the shell line `first` before that. */
async function heldInMerge(project, gate, first = ':') {
  const dispatch = await building(project);
  project.commit({ early: 'early', slow: 'slow' });
  write(project.root, { '.git/info/attributes': 'slow filter=gate' });
  project.git('config', 'filter.gate.smudge', `${first}; ${gate.line} filter && cat`);
  write(dispatch.cwd, { mine: 'mine' });
  writeFileSync(dispatch.reportFile, report({ verdict: 'COMPLETE', ...MANUAL }));
  const call = project.start(['auto-process', '1', 'rigel', '--run', dispatch.run]);
  await eventually(() => [...gate.waiting.values()]).toContain('filter');
  project.git('config', '--unset', 'filter.gate.smudge');
  return { dispatch, call };
}

test('the git of a call that was killed alone is gone before the next call works there, but not a daemon it started', async () => {
  const project = await quickProject();
  const gate = await makeGate(project);
  const { dispatch, call } = await heldInMerge(project, gate, `(${gate.line} daemon </dev/null >/dev/null 2>&1 &)`);
  await gate.holds(2);
  call.kill('SIGKILL');
  expect(await project.shell(dispatch.next)).toMatchObject({ action: 'spawn', agent: 'altair' });
  expect([[...gate.waiting.values()], changedOn(project)]).toEqual([['daemon'], ['mine']]);
});

test('a copy that was made of a repository during a call leaves the git of that call alone', async () => {
  const project = await quickProject();
  const gate = await makeGate(project);
  const { call } = await heldInMerge(project, gate);
  const copy = join(project.home, 'copy');
  cpSync(project.root, copy, { recursive: true });
  await project.ok('cancel', '1', '--board', copy);
  expect([existsSync(join(copy, HOLDER)), gate.waiting.size]).toEqual([false, 1]);
  gate.open();
  await call;
});

test('a merge that fails half way, as where a filter cannot download, works once the cause is gone', async () => {
  const project = await quickProject();
  const dispatch = await building(project);
  project.commit({ early: 'early', large: 'large' });
  write(project.root, { '.git/info/attributes': 'large filter=download' });
  project.git('config', 'filter.download.smudge', 'false');
  project.git('config', 'filter.download.required', 'true');
  expect(await rigel(project, dispatch, { mine: 'mine' }, MANUAL)).toMatchObject({ action: 'blocked' });
  write(project.root, { '.git/info/attributes': null });
  expect(await project.shell(dispatch.next)).toMatchObject({ action: 'spawn', agent: 'altair' });
});

test('after a kill, the shared locks that it may have left go, and no others', async () => {
  const project = await quickProject();
  await building(project);
  const ours = ['.git/packed-refs.lock', '.git/packed-refs.new', `.git/refs/remotes/origin/${BRANCH}.lock`];
  const others = ['.git/config.lock', '.git/index.lock', '.git/refs/heads/main.lock'];
  leaveFiles(project, others[0], HOLDER, ...ours, ...others.slice(1));
  await project.ok('pipeline', '1', '--exec');
  expect([...ours, ...others].filter((path) => existsSync(join(project.root, path)))).toEqual(others);
});

test("a lock that a person's live git holds in the worktree is left to it", async () => {
  const project = await quickProject();
  const dispatch = await building(project);
  const gate = await makeGate(project);
  write(dispatch.cwd, { 'src/math.js': 'by a person' });
  const person = spawn('git', ['-c', 'user.name=P', '-c', 'user.email=p@example.invalid', 'commit', '-aem', 'Mine'], {
    cwd: dispatch.cwd,
    env: { ...process.env, ...project.env, GIT_EDITOR: gate.line },
  });
  await gate.holds(1);
  expect(await rigel(project, dispatch, {}, MANUAL)).toMatchObject({ error: expect.stringContaining('index.lock') });
  gate.open();
  expect(await once(person, 'exit')).toEqual([0, null]);
  expect(await project.shell(dispatch.next)).toMatchObject({ action: 'spawn', agent: 'altair' });
});

test('commits left on a detached HEAD outlive the worktree, however that goes', async () => {
  const project = await quickProject();
  const dispatch = await building(project);
  const left = [commitDetached(dispatch.cwd, 'in a worktree that is deleted')];
  rmSync(dispatch.cwd, { recursive: true });
  await project.ok('pipeline', '1', '--exec');
  left.push(commitDetached(dispatch.cwd, 'by the builder'));
  git(dispatch.cwd, 'switch', BRANCH);
  await altair(project, await rigel(project, dispatch, { a: 'a' }, MANUAL));
  left.push(commitDetached(dispatch.cwd, 'by a person'));
  git(dispatch.cwd, 'switch', BRANCH);
  await project.ok('move', '1', 'done');
  const kept = project.git('for-each-ref', '--format=%(objectname)', 'refs/constellation/aside').split('\n');
  expect([existsSync(dispatch.cwd), kept.sort()]).toEqual([false, left.sort()]);
});

test("git's record of a worktree that is away stays, if that is locked or a person's own", async () => {
  const project = await quickProject();
  const dispatch = await building(project);
  const [theirs, away] = [join(project.home, 'drive/TASK-001'), join(project.home, 'away')];
  project.git('worktree', 'lock', dispatch.cwd);
  renameSync(dispatch.cwd, away);
  expect(await project.act('pipeline', '1', '--exec')).toMatchObject({ error: expect.stringContaining('locked') });
  renameSync(away, dispatch.cwd);
  project.git('worktree', 'unlock', dispatch.cwd);

  project.git('worktree', 'add', '--detach', theirs);
  renameSync(theirs, away);
  await altair(project, await rigel(project, dispatch, { a: 'a' }, MANUAL));
  await project.ok('move', '1', 'done');
  renameSync(away, theirs);
  expect([existsSync(dispatch.cwd), git(theirs, 'status', '--short')]).toEqual([false, '']);
});

test('the worktree and branch of a merged subtask go, though the call that merged it was killed', async () => {
  const project = await quickProject();
  await project.ok('create', '--title', 'Two parts', '--workflow', 'mission');
  for (const title of ['One', 'Two']) await project.ok('create', '--title', title, '--parent', '1');
  const { cwd } = await project.act('mission', '1');
  // As a kill leaves things: the merge is recorded, and the removal has got half way.
  const board = JSON.parse(project.read('board.json'));
  board.tasks[0].subtasks[0].state = 'done';
  board.tasks[0].runs[0].status = 'settled';
  write(project.root, {
    'board.json': JSON.stringify(board),
    [HOLDER]: '',
    '.git/constellation/unfinished-worktree': cwd,
    '.git/worktrees/TASK-001-01/constellation.json': null,
    '.git/worktrees/TASK-001-01/gitdir': null,
  });
  write(cwd, { '.git': null });
  await project.ok('mission', '1');
  const left = [cwd, join(project.root, '.git/worktrees/TASK-001-01')].filter(existsSync);
  expect([left, project.git('branch', '--list', `${BRANCH}-01`)]).toEqual([[], '']);
});

test('conflicts names a file that two tasks without subtasks have changed', async () => {
  const project = await quickProject();
  for (const own of ['a', 'b'])
    await rigel(project, await building(project), { [own]: own, ':shared name': own }, MANUAL);
  expect(await project.ok('conflicts')).toEqual([{ file: ':shared name', tasks: ['TASK-001', 'TASK-002'] }]);
});
