import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import stringWidth from 'string-width';
import { expect, onTestFinished, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.ts';
import { makeProject, Project, tempFolder, write } from '../support/project.ts';
import { altair, playUntil, reach, rigel } from '../support/scripted.ts';

test("show tells a task's story, and its runs' texts outlast its worktrees", async () => {
  const project = await makeProject();
  const text = async (...args) => (await project.run(args, { env: { COLUMNS: '80', FORCE_COLOR: '1' } })).stdout;
  const finding = { severity: 'blocker', where: 'src/double.js:2', text: `\u001b[2J${'桁あふれ'.repeat(20)}` };
  const review = await reach(project, 'altair');
  const first = await altair(project, review, { verdict: 'REJECTED', findings: [finding] });
  const second = await rigel(project, first, {}, { verdict: 'FAILED' });

  const midway = await text('show', '1');
  expect(midway).toContain('validating → [developing] → review');
  expect(midway).toMatch(/Findings\n {2}r4 {2}blocker {2}src\/double.js:2 {2}桁あふれ/);
  expect(midway).toMatch(/retry 2: Rigel reported FAILED.*\n {2}r6 {2}rigel +standard ↑ +running/);
  expect(midway).not.toContain('\u001b');
  expect(Math.max(...midway.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(80);

  await playUntil(project, await rigel(project, second));
  expect(await text('status')).toMatch(/^Needs you\n.*TASK-001.*\n.*1 proved\n.*\n +constellation move TASK-001 done/);
  await project.ok('move', '1', 'done');
  rmSync(join(project.home, 'app.worktrees'), { recursive: true });

  const finished = await text('show', '1');
  expect(finished).toMatch(/AC-01 {2}✓ proved {2}double\(2\) is 4\n +test: .*doubles/);
  expect(finished).toContain('Tests: 3 passed, 0 failed');
  expect(finished).not.toContain('Findings');
  expect(await project.ok('show', '1', '--prompt', '4')).toEqual({
    run: review.run,
    kind: 'prompt',
    text: review.prompt,
  });
  expect(await text('show', '1', '--report', 'Vega')).toContain('## Technical Spec');
  expect(await project.ok('show', 'task-1.r4')).toMatchObject({
    verdict: 'REJECTED',
    findings: [{ severity: 'blocker' }],
    documents: ['prompt', 'report'],
  });
  expect(await project.run(['show', '1', '--log'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--runner'),
  });
  write(project.root, { '.git/constellation/tasks/TASK-001/r3.log': 'said\u001b[2J this\n' });
  expect(await text('show', '1', '--log')).toBe('said this');
  expect(await text('stats')).toMatch(/0 of 1 task passed[\s\S]*rigel +3 +2 +0 of 1/);
});

test('status --watch prints each change, outlives a bad board, sees a runner die, and ends with its reader', async () => {
  const project = await makeProject();
  const watcher = project.start(['status', '--watch', '--json'], { buffer: false });
  onTestFinished(() => watcher.kill());
  const lines = createInterface(watcher.stdout)[Symbol.asyncIterator]();
  const until = async (isWanted) => {
    while (!isWanted(JSON.parse((await lines.next()).value)));
  };
  await until(({ total }) => total === 0);
  await project.ok('create', '--title', 'a');
  await until(({ total }) => total === 1);
  const good = project.read('board.json');
  write(project.root, { 'board.json': '{"version": 1, "tas' });
  await until(({ error, hint }) => /corrupt/.test(error) && /--restore/.test(hint));
  write(project.root, { 'board.json': good });
  await until(({ total }) => total === 1);
  const runner = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  write(project.root, { '.git/constellation/stall.TASK-001.runner': String(runner.pid) });
  await project.ok('move', '1', 'planned');
  await until(({ idle }) => idle.length === 1);
  runner.kill('SIGKILL');
  await until(({ needsPerson }) => needsPerson[0]?.kind === 'stall');
  expect((await project.run(['list'])).stdout).toContain('(stalled) a');
  watcher.stdout.destroy();
  await project.ok('create', '--title', 'b');
  expect((await watcher).exitCode).toBe(0);
});

test('on a small board: filters, suggestions and completion', async () => {
  const project = await makeProject();
  await project.ok('create', '--title', 'Discount codes', '--priority', 'high');
  await project.ok('create', '--title', 'Wish\u001b[2J lists', '--desc', 'No discount \u009b2J\u202e here');
  await project.ok('create', '--title', 'Share a list', '--parent', '2');

  const ids = async (...flags) => (await project.ok('list', ...flags)).map(({ id }) => Number(id.slice(5)));
  expect(await ids('--search', 'DISCOUNT', '--state', 'todo,done')).toEqual([1, 2]);
  expect(await ids('--search', 'discount', '--priority', 'low', '--priority', 'medium', '--limit', '1')).toEqual([2]);
  expect(await ids('--needs-you')).toEqual([]);

  const { stdout: json } = await project.run(['list', '--json']);
  expect(json).toMatch(/^[ -~]+$/);
  expect(JSON.parse(json)[1].description).toBe('No discount \u009b2J\u202e here');

  const slips = {
    stauts: 'Did you mean',
    'help shwo': 'Did you mean show?',
    'list --serach x': 'Did you mean --search?',
    'move 1 planed': 'Did you mean planned?',
    'show tsak-2': 'Did you mean TASK-002 (Wish lists)?',
    'show 2-2': 'Did you mean TASK-002-01',
    'show codes': 'Did you mean TASK-001',
  };
  for (const [line, suggestion] of Object.entries(slips))
    expect(await project.run(line.split(' '))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(suggestion),
    });
  expect((await project.run(['list', '--state', 'urgent'])).stderr).not.toContain('Did you mean');

  const completions = {
    'show ': 'TASK-002\tWish lists\nTASK-001\tDiscount codes',
    'show task-002-': 'TASK-002-01\tShare a list',
    'move --json 1 hu': 'human-test',
    'list --state=todo,re': '--state=todo,review',
    'create --title --priority --workflow q': 'quick',
    'create --after 1 TASK-001': 'TASK-001\tDiscount codes',
    'import ': ':files',
    'show --board nowhere.json ': '',
  };
  for (const [line, stdout] of Object.entries(completions))
    expect(await project.run(['candidates', '--', ...line.split(' ')])).toMatchObject({ exitCode: 0, stdout });
});

test('outside a repository, completion offers every command, and a closed pipe changes no exit code', async () => {
  const nowhere = new Project(tempFolder(), '');
  const program = buildProgram(async () => {});
  const offered = (await nowhere.run(['candidates', '--', ''])).stdout.split('\n').map((line) => line.split('\t')[0]);
  const visible = program.createHelp().visibleCommands(program);
  expect(offered).toEqual(visible.map((command) => command.name()));
  for (const [args, exitCode] of [
    [['--help'], 0],
    [['completion', 'zsh'], 0],
    [['nonsense'], 2],
  ]) {
    const started = nowhere.start(args);
    started.stdout.destroy();
    started.stderr.destroy();
    expect((await started).exitCode).toBe(exitCode);
  }
});

test('all help fits in 80 columns', () => {
  const program = buildProgram(async () => {});
  for (const command of [program, ...program.commands]) {
    let help = '';
    const writeOut = (text) => {
      help += text;
    };
    command.configureOutput({ writeOut, getOutHelpWidth: () => 80, getOutHasColors: () => false }).outputHelp();
    expect(help).toContain('Usage:');
    expect(help.split('\n').filter((line) => line.length > 80)).toEqual([]);
  }
});
