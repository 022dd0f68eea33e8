import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.ts';
import { BIN, makeProject, Project, tempFolder, write } from '../support/project.ts';
import { CRITERIA, reach, vega } from '../support/scripted.ts';

/** Fills the board with copies of one task, each changed by `change`. */
async function crowd(project, size, change = () => ({})) {
  const task = await project.ok('create', '--title', '題'.repeat(400), '--desc', 'd'.repeat(300));
  const tasks = Array.from({ length: size }, (_, index) => {
    const id = `TASK-${String(index + 1).padStart(3, '0')}`;
    return { ...task, id, ...change(id, index) };
  });
  write(project.root, { 'board.json': JSON.stringify({ version: 1, tasks }) });
}

describe('init', () => {
  const manifest = { 'package.json': '{"scripts": {"test": "node --test"}}' };

  test('detects the base and the tests, adds only its settings to git status, and can be repeated', async () => {
    const project = await makeProject({ settings: null, files: manifest, branch: 'master' });
    await project.ok('create', '--title', 'a');
    const before = ['board.json', 'constellation.json', '.git/info/exclude'].map((file) => project.read(file));
    expect(JSON.parse(before[1])).toMatchObject({
      base: 'master',
      copy: [],
      test: { command: expect.stringContaining('node --test') },
    });
    expect((await project.ok('init')).created).toBe(false);
    expect(['board.json', 'constellation.json', '.git/info/exclude'].map((file) => project.read(file))).toEqual(before);
    expect(project.git('status', '--porcelain')).toBe('?? constellation.json');
  });

  test('fills in the tests once it can find them, and keeps what the user wrote', async () => {
    const project = await makeProject({ settings: { test: { minCoverage: 50 }, limits: { runs: 9 } }, bare: true });
    project.commit(manifest);
    expect((await project.ok('init')).settings).toMatchObject({
      limits: { runs: 9 },
      test: { minCoverage: 50, command: expect.any(String) },
    });
  });

  test('outside a repository, before the first commit and before init, the way out is named', async () => {
    const project = new Project(tempFolder(), 'app');
    mkdirSync(project.root);
    expect(await project.run(['init'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('git init') });
    project.git('init');
    expect(await project.run(['init'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('no commits') });
    expect(await project.run(['status'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('constellation init'),
    });
    expect(project.git('status', '--porcelain', '--ignored')).toBe('');
  });
});

describe('create, show and list', () => {
  test('a task has its documented fields, and any spelling of its id finds it', async () => {
    const project = await makeProject();
    write(project.home, { 'desc.md': '\ufeffTwo\r\nlines\r\n' });
    const args = [
      '--title',
      ' A  title ',
      '--desc-file',
      '../desc.md',
      '--priority',
      'HIGH',
      '--criterion',
      'one',
      '--criterion',
      'two',
    ];
    const task = await project.ok('create', ...args);
    expect(task).toMatchObject({
      id: 'TASK-001',
      title: 'A title',
      description: 'Two\nlines',
      priority: 'high',
      state: 'todo',
      branch: null,
      subtasks: [],
    });
    expect(task.criteria[1]).toMatchObject({ id: 'AC-02', text: 'two', status: 'pending', tests: [] });
    for (const id of ['TASK-001', 'task-1', '1']) expect(await project.ok('show', id)).toEqual(task);
  });

  test('a description may look like a flag', async () => {
    const project = await makeProject();
    await project.run(['create', '--title', '--help', '--desc', '--json']);
    expect(await project.ok('show', '1')).toMatchObject({ title: '--help', description: '--json' });
  });

  test('list filters by state, and --ready gives what can start, most urgent first', async () => {
    const project = await makeProject();
    for (const flags of [['--priority', 'low'], [], ['--priority', 'critical'], ['--after', '1']])
      await project.ok('create', '--title', 't', ...flags);
    await project.ok('move', '2', 'Planned');
    const ids = async (...flags) => (await project.ok('list', ...flags)).map(({ id }) => Number(id.slice(5)));
    expect(await ids()).toEqual([1, 2, 3, 4]);
    expect(await ids('--state', 'PLANNED')).toEqual([2]);
    expect(await ids('--ready')).toEqual([3, 1]);
    expect(await ids('--ready', '--limit', '1')).toEqual([3]);
  });

  test('terminal escapes in a title stay out of the terminal', async () => {
    const project = await makeProject();
    await project.ok('create', '--title', 'a\u001b[2Jb\u0007', '--desc', '\u001b]0;x\u0007c');
    for (const args of [['list'], ['show', '1']])
      expect((await project.run(args)).stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  });

  test('a long list arrives whole through a slow pipe, and a closed pipe is no error', async () => {
    const project = await makeProject();
    await crowd(project, 2000);
    const slow = project.start(['list', '--json'], { buffer: false });
    let text = '';
    for await (const chunk of slow.stdout.setEncoding('utf8')) {
      text += chunk;
      await sleep(2);
    }
    expect(JSON.parse(text)).toHaveLength(2000);
    const script = '("$@" list; echo "exit $?" >&2) | head -c 1';
    expect((await execa('sh', ['-c', script, 'sh', process.execPath, BIN], { cwd: project.root })).stderr).toBe(
      'exit 0',
    );
  });
});

describe('status, stats and conflicts', () => {
  test('status names what runs, and the command that answers a stop', async () => {
    const project = await makeProject();
    const stopped = await reach(project, 'deneb');
    await project.answer(stopped, { confidence: 1, questions: ['Which?'] });
    await reach(project, 'vega');
    expect(await project.ok('status')).toMatchObject({
      counts: { planned: 1, validating: 1 },
      needsPerson: [
        {
          task: 'TASK-001',
          reason: expect.stringContaining('Which?'),
          command: expect.stringContaining('resume TASK-001 --note'),
        },
      ],
      running: [{ task: 'TASK-002', agent: 'vega' }],
    });
  });

  test('status stays within 4 KB on a crowded board', async () => {
    const project = await makeProject();
    const run = (id) => ({
      id: `${id}.r1`,
      item: id,
      agent: 'vega',
      model: 'deep',
      status: 'open',
      commit: 'a'.repeat(40),
      startedAt: '2020-01-01T00:00:00Z',
    });
    await crowd(project, 1000, (id, index) =>
      index % 2 ? { stop: { reason: '理'.repeat(2000) } } : { state: 'planned', runs: [run(id)] },
    );
    for (const flags of [[], ['--json']]) {
      const { stdout } = await project.run(['status', ...flags]);
      expect(stdout).toContain('TASK-002');
      expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(4000);
    }
  });

  test('stats lists each run, with the cost where it was given', async () => {
    const project = await makeProject();
    const dispatch = await reach(project, 'vega');
    await vega(project, { ...dispatch, next: `${dispatch.next} --tokens 1200 --cost 0.25` });
    expect((await project.ok('stats', '1')).runs).toMatchObject([
      { run: 'TASK-001.r1', agent: 'vega', model: 'standard', verdict: 'READY', tokens: 1200, costUsd: 0.25 },
      { run: 'TASK-001.r2', agent: 'deneb', verdict: null, costUsd: null },
    ]);
    expect((await project.run(['stats'])).stdout).toContain('$0.25');
  });

  test('conflicts names files that two tasks claim, until one is cancelled', async () => {
    const project = await makeProject();
    for (const files of [['src/a.js', 'src/b.js'], ['src/a.js']]) {
      await reach(project, 'deneb', { plan: { criteria: CRITERIA, subtasks: [{ title: 'part', files }] } });
    }
    expect(await project.ok('conflicts')).toEqual([{ file: 'src/a.js', tasks: ['TASK-001', 'TASK-002'] }]);
    await project.ok('cancel', '2');
    expect(await project.ok('conflicts')).toEqual([]);
  });
});

describe('bad usage', () => {
  test('each mistake exits 2 with its cause and a hint, and changes nothing', async () => {
    const project = await makeProject();
    await project.ok('create', '--title', 'a');
    const before = project.read('board.json');
    const mistakes = [
      [['show', '7'], 'TASK-007'],
      [['show', '1-3'], 'TASK-001-03'],
      [['pipeline', 'first', '--exec'], 'not a task id'],
      [['move', '1', 'doing'], 'not a state'],
      [['auto-process', '1', 'sirius', '--report-file', '-'], 'not an agent'],
      [['create'], '--title'],
      [['create', '--title', ' '], 'title'],
      [['create', '--title', 'a', '--priority', 'urgent'], 'not a priority'],
      [['create', '--title', 'a', '--after', '9'], 'TASK-009'],
      [['create', '--title', 'a', '--base', 'nowhere'], 'nowhere'],
      [['create', '--title', 'a', '--desc-file', join(project.home, 'none')], 'does not exist'],
      [['list', '--limit', 'few'], 'whole number'],
      [['edit', '1'], 'Nothing to change'],
      [['craete'], 'create'],
    ];
    for (const [args, cause] of mistakes) {
      expect(await project.run([...args, '--json'])).toMatchObject({
        exitCode: 2,
        stderr: '',
        json: { error: expect.stringContaining(cause), hint: expect.any(String) },
      });
    }
    expect(project.read('board.json')).toBe(before);
  });

  test('a move that skips a state, or that a guard refuses, exits 3 and says why', async () => {
    const project = await makeProject();
    await project.ok('create', '--title', 'a');
    expect(await project.run(['move', '1', 'done'])).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining('one step'),
    });
    await project.ok('move', '1', 'planned');
    expect(await project.run(['move', '1', 'validating'])).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining('no plan'),
    });
  });

  test("a person's decisions are refused inside a run or a task's worktree", async () => {
    const project = await makeProject();
    const { cwd } = await reach(project, 'vega');
    for (const args of [
      ['move', '1', 'validating'],
      ['resume', '1'],
      ['reject', '1', '--note', 'n'],
      ['edit', '1', '--title', 't'],
      ['cancel', '1'],
    ]) {
      for (const where of [{ cwd }, { env: { CONSTELLATION_RUN: 'TASK-001.r1' } }]) {
        expect(await project.run([...args, '--json'], where)).toMatchObject({
          exitCode: 3,
          json: { error: expect.stringContaining("person's decision") },
        });
      }
    }
  });

  test('every command explains each of its options, and takes --json', () => {
    for (const command of buildProgram(async () => {}).commands) {
      expect(command.options.filter(({ description }) => !description)).toEqual([]);
      expect(command.helpInformation()).toContain('--json');
    }
  });
});
