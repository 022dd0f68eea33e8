import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { makeProject, write } from '../../support/project.ts';

const TOOLS = fileURLToPath(new URL('../../../.tools/actionlint/bin', import.meta.url));
const FILE = '.github/workflows/constellation.yml';

function lint(project) {
  if (!existsSync(TOOLS)) throw new Error('actionlint is missing from .tools. Run .ci/install-actionlint.');
  const flags = ['-no-color', '-shellcheck', join(TOOLS, 'shellcheck')];
  return execa(join(TOOLS, 'actionlint'), [...flags, FILE], { cwd: project.root, reject: false });
}

test('actionlint passes the workflow of each runner, and would not pass issue text in a shell line', async () => {
  const project = await makeProject({ init: false, settings: { runners: { mine: { command: ['./agent'] } } } });
  const options = ['--package', 'https://example.invalid/c.tgz', '--label', `it's "go": #1 \\ 🚀`];
  for (const runner of ['claude', 'codex', 'gemini', 'opencode', 'mine']) {
    await project.ok('install', 'ci', '--runner', runner, ...options);
    expect(await lint(project)).toMatchObject({ exitCode: 0, stdout: '' });
  }
  write(project.root, { [FILE]: project.read(FILE).replace('ci finish', `ci \${{ github.event.issue.title }}`) });
  expect(await lint(project)).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('potentially untrusted') });
});
