import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import stringWidth from 'string-width';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, makeProject, write } from '../../support/project.ts';

/** A project with one task, and the environment of a user who has installed the program. */
async function installed() {
  const project = await makeProject();
  await project.ok('create', '--title', `\u001b[35m${'領収書 🧾 '.repeat(20)}`);
  symlinkSync(BIN, join(project.home, 'constellation'));
  const env = {
    PATH: project.home + delimiter + process.env.PATH,
    TERM: 'xterm',
    NO_COLOR: '',
    FORCE_COLOR: undefined,
  };
  return { project, env: { ...project.env, ...env } };
}

/** Runs a shell line in a real terminal of 80 columns, made by util-linux's `script`. */
function inTerminal({ project, env }, line, more = {}) {
  const args = ['-qec', `stty cols 80 rows 24; ${line}`, '/dev/null'];
  return execa('script', args, { cwd: project.root, env: { ...env, ...more }, reject: false });
}

test('a terminal gets colour and its own width, and NO_COLOR or TERM=dumb turns the colour off', async () => {
  const user = await installed();
  const line = 'constellation list; constellation show 1; constellation --help';
  const { stdout } = await inTerminal(user, line);
  expect(stdout).toContain('\u001b[1mTASK-001');
  expect(stdout).not.toContain('\u001b[35m');
  expect(Math.max(...stdout.split('\r\n').map((each) => stringWidth(each)))).toBeLessThanOrEqual(80);
  for (const more of [{ NO_COLOR: '1' }, { TERM: 'dumb' }])
    expect((await inTerminal(user, line, more)).stdout).toBe(stripVTControlCharacters(stdout));
});

test('status --watch redraws in a terminal, and shows a bad board above the last good one', async () => {
  const user = await installed();
  const watcher = inTerminal(user, 'exec constellation status --watch');
  onTestFinished(() => watcher.kill());
  let seen = '';
  watcher.stdout.on('data', (chunk) => {
    seen += chunk;
  });
  const shows = (text) => expect.poll(() => stripVTControlCharacters(seen), { timeout: 20_000 }).toContain(text);
  await shows('1 todo');
  await user.project.ok('move', '1', 'planned');
  await shows('1 planned');
  seen = '';
  write(user.project.root, { 'board.json': '{' });
  await shows('doctor --restore');
  await shows('1 planned');
  watcher.stdin.write('\u0003');
  expect((await watcher).exitCode).toBe(130);
});

test("bash's completion function gives ids, and states after an equals sign", async () => {
  const { project, env } = await installed();
  const complete = `COMP_WORDS=(constellation "$@"); COMP_CWORD=$#; _constellation; echo "\${COMPREPLY[*]}"`;
  const script = `eval "$(constellation completion bash)"; ${complete}`;
  const offered = async (...words) =>
    (await execa('bash', ['-c', script, 'bash', ...words], { cwd: project.root, env })).stdout;
  expect(await offered('show', 'task')).toBe('TASK-001');
  expect(await offered('list', '--state', '=', 'd')).toBe('developing done');
});
