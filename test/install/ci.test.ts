import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packageSource } from '../../src/install/package-source.ts';
import { makeProject, tempFolder, write } from '../support/project.ts';

const FILE = '.github/workflows/constellation.yml';
const SOURCE = 'git+https://git.example.invalid/tools/constellation.git#v1';
const INSTALL = ['install', 'ci', '--package', SOURCE];

const jobOf = (project) => parse(project.read(FILE)).jobs.task;
const stepOf = (project, name) => jobOf(project).steps.find((step) => step.name?.startsWith(name));

test('install adds one file, a second changes nothing, and uninstall leaves no trace', async () => {
  const project = await makeProject({ init: false });
  expect(await project.ok(...INSTALL)).toMatchObject({ file: FILE, change: 'created' });
  expect(project.git('status', '--porcelain', '-uall')).toBe(`?? ${FILE}`);
  const written = project.read(FILE);
  expect((await project.ok(...INSTALL)).change).toBe('unchanged');
  expect((await project.ok('install', 'ci')).change).toBe('unchanged');
  expect(project.read(FILE)).toBe(written);

  expect((await project.ok('uninstall', 'ci')).change).toBe('removed');
  expect(existsSync(join(project.root, '.github'))).toBe(false);
  expect((await project.ok('uninstall', 'ci')).change).toBe('absent');
});

test('uninstall spares other workflows, and takes converted line ends for no edit', async () => {
  const project = await makeProject({ init: false, files: { '.github/workflows/test.yml': 'name: Test\n' } });
  await project.ok(...INSTALL);
  write(project.root, { [FILE]: project.read(FILE).replaceAll('\n', '\r\n') });
  await project.ok('uninstall', 'ci');
  expect(project.git('status', '--porcelain')).toBe('');
});

test.each([
  ['an edited file', (written) => written.replace('ubuntu-latest', 'self-hosted')],
  ['a file with broken options', (written) => written.replace('# Options: {', '# Options: ')],
  ["someone else's file", () => 'name: Mine\n'],
])('%s is overwritten or removed only by --force', async (_, change) => {
  const project = await makeProject({ init: false });
  await project.ok(...INSTALL);
  const edited = change(project.read(FILE));
  for (const args of [INSTALL, ['uninstall', 'ci']]) {
    write(project.root, { [FILE]: edited });
    expect(await project.run(args)).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('--force') });
    expect(project.read(FILE)).toBe(edited);
    expect((await project.ok(...args, '--force')).change).toBe(args === INSTALL ? 'updated' : 'removed');
  }
});

test('options change the workflow, and those left out stay', async () => {
  const project = await makeProject({ init: false, settings: { runners: { mine: { command: ['./agent'] } } } });
  await project.ok(...INSTALL, '--label', "bot's: #1");
  expect((await project.ok('install', 'ci', '--runner', 'codex')).change).toBe('updated');
  expect(jobOf(project).if).toContain("github.event.label.name == 'bot''s: #1'");
  expect(stepOf(project, 'Install')).toMatchObject({ env: { SOURCE }, run: expect.stringContaining('@openai/codex@') });
  expect(Object.keys(stepOf(project, 'Work').env)).toEqual(['GH_TOKEN', 'CONSTELLATION_STATE_KEY', 'CODEX_API_KEY']);

  await project.ok('install', 'ci', '--runner', 'mine', '--secret', 'MY_KEY');
  expect(stepOf(project, 'Install').run).toBe('npm install --global "$SOURCE"');
  expect(Object.keys(stepOf(project, 'Work').env)).toEqual(['GH_TOKEN', 'CONSTELLATION_STATE_KEY', 'MY_KEY']);
});

test('no shell line holds an expression, and the token can do no more than the job needs', async () => {
  const project = await makeProject({ init: false });
  await project.ok(...INSTALL);
  const { steps, permissions } = jobOf(project);
  expect(steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
  expect(permissions).toEqual({ contents: 'write', 'pull-requests': 'write', checks: 'read', statuses: 'read' });
  expect(steps[0].with).toMatchObject({ 'persist-credentials': false, 'fetch-depth': 0 });
});

test('bad options are named, and write nothing', async () => {
  const project = await makeProject({ init: false });
  for (const [args, cause] of [
    [['install', 'ci'], 'needs a place to install'],
    [['install', 'cd'], 'Use one of: mcp, hooks, skills, ci'],
    [[...INSTALL, '--runner', 'nobody'], 'no runner named'],
    [[...INSTALL, '--runner', 'a; b'], '--runner: expected'],
    [[...INSTALL, '--label', 'two\nlines'], '--label: expected'],
    [[...INSTALL, '--label', '{{ x }}'], '--label: expected'],
    [[...INSTALL, '--secret', 'GH_TOKEN'], '--secret: expected'],
    [['ci', 'restore', 'seven'], "needs an issue's number"],
    [['ci', 'run', '--runner', 'claude'], 'runs in a GitHub Actions job'],
  ]) {
    const { exitCode, stderr } = await project.run(args, { env: { GITHUB_EVENT_NAME: '', GITHUB_STEP_SUMMARY: '' } });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
  }
  expect(project.git('status', '--porcelain')).toBe('');
});

test.each([
  ['constellation', "another project's"],
  ['constellation@latest', "another project's"],
  ['npm:constellation@1', "another project's"],
  ['http://example.invalid/c.tgz', 'no git URL or tarball'],
  ['https://example.invalid/c.tgz constellation', 'no git URL or tarball'],
  ['git+https://me:word@example.invalid/c.git', 'credentials'],
  ['missing.tgz', 'no file of this repository'],
  ['../outside.tgz', 'no file of this repository'],
])('%s is no source', (spec, cause) => {
  const home = tempFolder();
  write(home, { 'outside.tgz': '', 'app/README.md': '' });
  expect(() => packageSource(join(home, 'app'), spec)).toThrow(cause);
});

test("the project's own dependency is the source, at its locked commit, unless it comes from the registry", () => {
  const root = tempFolder();
  const depend = (constellation) =>
    write(root, { 'package.json': JSON.stringify({ devDependencies: { constellation } }), 'vendor/c.tgz': '' });
  depend('^1.0.0');
  expect(() => packageSource(root, undefined)).toThrow("another project's");
  depend('file:vendor/c.tgz');
  expect(packageSource(root, undefined)).toBe('./vendor/c.tgz');
  depend(SOURCE);
  expect(packageSource(root, undefined)).toBe(SOURCE);
  const resolved = SOURCE.replace('v1', 'a'.repeat(40));
  write(root, { 'package-lock.json': JSON.stringify({ packages: { 'node_modules/constellation': { resolved } } }) });
  expect(packageSource(root, undefined)).toBe(resolved);
  expect(packageSource(root, 'vendor/c.tgz')).toBe('./vendor/c.tgz');
});
