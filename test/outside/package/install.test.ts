import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { git, makeProject, tempFolder } from '../../support/project.ts';
import { playUntil } from '../../support/scripted.ts';

// These need a package registry. They take the repository's last commit, as a user's clone would.

const repository = fileURLToPath(new URL('../../..', import.meta.url));
const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|NODE_ENV)/.test(name)),
);
const npm = (cwd, ...args) => execa('npm', args, { cwd, env: { ...cleanEnv, TMPDIR: tempFolder() }, extendEnv: false });

async function expectToWork(source) {
  const prefix = tempFolder();
  await npm(prefix, 'install', '--global', '--prefix', prefix, source);
  const project = await makeProject({ env: { PATH: join(prefix, 'bin') + delimiter + process.env.PATH } });
  await project.shell('board create --title "Add double" --json', { cwd: project.root });
  const first = await project.shell('constellation pipeline 1 --exec', { cwd: project.root });
  expect(first.next).toMatch(/^constellation auto-process /);
  await playUntil(project, first);
  expect((await project.ok('show', '1')).criteria).toMatchObject([{ status: 'proved' }]);
}

test('on a fresh clone the demo runs, and the packed package works in another repository', async () => {
  const clone = tempFolder();
  git(clone, 'clone', repository, '.');
  const { stdout } = await npm(clone, 'run', 'demo');
  expect(stdout).toMatch(/scripted[\s\S]*sent it back[\s\S]*all-done[\s\S]*2 of 3 criteria proved/);
  await npm(clone, 'pack');
  await expectToWork(
    join(
      clone,
      readdirSync(clone).find((name) => name.endsWith('.tgz')),
    ),
  );
});

test('installed from a git URL, it works in another repository', async () => {
  await expectToWork(`git+${pathToFileURL(repository).href}`);
});
