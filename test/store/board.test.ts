import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { BIN, git, makeProject, write } from '../support/project.ts';

const titles = (text) => JSON.parse(text).tasks.map(({ title }) => title);

async function withTasks(...names) {
  const project = await makeProject();
  for (const name of names) await project.ok('create', '--title', name);
  return project;
}

describe('writing', () => {
  test('keeps the three previous boards, newest first, and a refused command rotates none', async () => {
    const project = await withTasks('a', 'b', 'c', 'd', 'e');
    const backups = () => [1, 2, 3].map((age) => titles(project.read(`board.json.bak.${age}`)).join(''));
    expect(backups()).toEqual(['abcd', 'abc', 'ab']);
    expect((await project.run(['move', '1', 'review'])).exitCode).toBe(3);
    expect(backups()).toEqual(['abcd', 'abc', 'ab']);
    expect(readdirSync(project.root).filter((name) => name.startsWith('board.json'))).toHaveLength(4);
  });

  test('writers at the same moment lose nothing and share no id', async () => {
    const project = await makeProject();
    const writer = async (name) => {
      for (const turn of [1, 2, 3]) await project.ok('create', '--title', `${name}-${turn}`);
    };
    await Promise.all(Array.from({ length: 12 }, (_, index) => writer(index)));
    const tasks = await project.ok('list');
    expect(new Set(tasks.map(({ id }) => id)).size).toBe(36);
    expect(new Set(tasks.map(({ title }) => title)).size).toBe(36);
  });

  test('a writer killed at any moment leaves a board that opens, with all that was confirmed', async () => {
    const project = await makeProject();
    const confirmed = [];
    for (let delay = 15; delay < 135; delay += 4) {
      const writer = project.start(['create', '--title', `after ${delay}`]);
      await sleep(delay);
      writer.kill('SIGKILL');
      if ((await writer).stdout) confirmed.push(`after ${delay}`);
    }
    await project.ok('create', '--title', 'last');
    expect(titles(project.read('board.json'))).toEqual(expect.arrayContaining([...confirmed, 'last']));
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test("the next write removes a killed writer's temporary files, and none of the user's", async () => {
    const project = await withTasks('a');
    const left = { 'board.json.111': 'half', 'board.json.222': '', '.git/constellation/writing': 'board.json.111\n' };
    write(project.root, { ...left, 'board.json.2': project.read('board.json') });
    await project.ok('create', '--title', 'b');
    expect(readdirSync(project.root).filter((name) => /^board.json.\d/.test(name))).toEqual(['board.json.2']);
  });

  test('a write that is cut short, as on a full disk, fails and changes nothing', async () => {
    const project = await withTasks('a');
    const before = [project.read('board.json'), project.read('board.json.bak.1')];
    const limited = 'trap "" XFSZ; ulimit -f 8; exec "$@"';
    const args = ['-c', limited, 'sh', process.execPath, BIN, 'create', '--title', 'big', '--desc', 'x'.repeat(50_000)];
    const { exitCode, stdout } = await execa('sh', args, { cwd: project.root, reject: false });
    expect([exitCode, stdout]).toEqual([1, '']);
    expect([project.read('board.json'), project.read('board.json.bak.1')]).toEqual(before);
  });

  test('an id is not used again after its task was deleted by hand', async () => {
    const project = await withTasks('a', 'b');
    write(project.root, { 'board.json': project.read('board.json.bak.1') });
    expect((await project.ok('create', '--title', 'c')).id).toBe('TASK-003');
  });

  test('a board that a person has reformatted and added to still opens, and keeps their fields', async () => {
    const project = await withTasks('a');
    const board = JSON.parse(project.read('board.json'));
    const own = { owner: 'me', 2027: 'a key that JavaScript puts first' };
    Object.assign(board.tasks[0], own);
    write(project.root, { 'board.json': `\ufeff${JSON.stringify(board, null, 4).replaceAll('\n', '\r\n')}` });
    expect(await project.ok('move', '1', 'planned')).toMatchObject({ state: 'planned', ...own });
  });

  test('the example board opens', async () => {
    const project = await makeProject();
    write(project.root, { 'board.json': readFileSync(new URL('../../board.json.example', import.meta.url)) });
    expect((await project.ok('list')).map(({ state }) => state)).toEqual(['human-test', 'todo']);
  });
});

describe('finding the board', () => {
  test('there is one for the repository, from a subfolder or a linked worktree', async () => {
    const project = await withTasks('a');
    const linked = join(project.home, 'linked');
    project.git('worktree', 'add', linked);
    for (const cwd of [join(project.root, 'src'), join(linked, 'test')])
      await project.run(['create', '--title', 'more'], { cwd });
    expect(titles(project.read('board.json'))).toEqual(['a', 'more', 'more']);
    expect(existsSync(join(linked, 'board.json'))).toBe(false);
  });

  test('also where git keeps its folder elsewhere', async () => {
    const project = await makeProject({ init: false });
    project.git('init', '--separate-git-dir', join(project.home, 'elsewhere.git'));
    await project.ok('init');
    const linked = join(project.home, 'linked');
    project.git('worktree', 'add', linked);
    await project.run(['create', '--title', 'a'], { cwd: linked });
    expect(titles(project.read('board.json'))).toEqual(['a']);
  });

  test('--board and CONSTELLATION_BOARD name another, with ids and a copy of its own', async () => {
    const project = await withTasks('usual');
    const other = join(project.home, 'other.json');
    await project.ok('init', '--board', other);
    const { json } = await project.run(['create', '--title', 'other', '--json'], {
      env: { CONSTELLATION_BOARD: other },
    });
    expect(json.id).toBe('TASK-001');
    expect(titles(readFileSync(other, 'utf8'))).toEqual(['other']);
    expect(titles(project.read('board.json'))).toEqual(['usual']);
  });

  test('a board outside the repository is reached by its printed commands from any folder', async () => {
    const project = await makeProject({ init: false });
    const board = ['--board', join(project.home, 'other.json')];
    await project.ok('init', ...board);
    await project.ok('create', '--title', 'a', ...board);
    const dispatch = await project.act('pipeline', '1', '--exec', ...board);
    expect(await project.answer(dispatch, { verdict: 'BLOCKED', reason: 'why' })).toMatchObject({ action: 'stop' });
  });
});

describe('a lost board', () => {
  const damages = {
    'cut off': (text) => text.slice(0, 100),
    empty: () => '',
    binary: () => Buffer.from([0xff, 0xfe, 0, 1]),
    'not a board': () => '[]',
    'an unknown state': (text) => text.replace('"todo"', '"doing"'),
    'an id twice': (text) => text.replace('TASK-002', 'TASK-001'),
    deleted: () => null,
  };

  test.each(Object.keys(damages))('%s: refuses every command, and doctor --restore brings all back', async (kind) => {
    const project = await withTasks('a', 'b');
    const backup = project.read('board.json.bak.1');
    write(project.root, { 'board.json': damages[kind](project.read('board.json')) });
    for (const args of [['status'], ['create', '--title', 'c'], ['init'], ['pipeline', '1', '--exec']]) {
      const { exitCode, json } = await project.run([...args, '--json']);
      expect([exitCode, json.hint]).toEqual([2, expect.stringContaining('doctor --restore')]);
    }
    expect((await project.run(['doctor'])).exitCode).toBe(1);
    expect(project.read('board.json.bak.1')).toBe(backup);
    await project.ok('doctor', '--restore');
    expect(titles(project.read('board.json'))).toEqual(['a', 'b']);
  });

  test('git clean -fdx loses nothing', async () => {
    const project = await withTasks('a', 'b');
    git(project.root, 'clean', '-fdx');
    await project.ok('doctor', '--restore');
    expect(titles(project.read('board.json'))).toEqual(['a', 'b']);
  });

  test('with the copy gone too, the newest good backup comes back, and the corrupt board is kept', async () => {
    const project = await withTasks('a', 'b', 'c');
    rmSync(join(project.root, '.git/constellation/board.json'));
    write(project.root, { 'board.json': '{"oops', 'board.json.bak.1': 'nor this' });
    const { restored } = await project.ok('doctor', '--restore');
    expect(titles(project.read('board.json'))).toEqual(['a']);
    expect(readFileSync(restored.damaged, 'utf8')).toBe('{"oops');
    expect((await project.ok('create', '--title', 'd')).id).toBe('TASK-004');
  });

  test('a sound board, or one of a newer format, is never overwritten', async () => {
    const project = await withTasks('a');
    expect((await project.ok('doctor', '--restore')).restored).toBeNull();
    writeFileSync(join(project.root, 'board.json'), '{"version": 2, "tasks": {}}');
    const { exitCode, stderr } = await project.run(['doctor', '--restore']);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('Upgrade')]);
    expect(project.read('board.json')).toBe('{"version": 2, "tasks": {}}');
  });

  test("a project's own board.json is left alone", async () => {
    const project = await makeProject({ files: { 'board.json': '{"pins": 40}' }, init: false });
    expect((await project.run(['init'])).stderr).toContain('--board');
    expect(project.git('status', '--porcelain')).toBe('');
  });
});
