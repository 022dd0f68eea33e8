import { execFileSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect } from 'vitest';
import { makeProject } from '../../support/project.ts';

const TOOLS = fileURLToPath(new URL('../../../.tools', import.meta.url));
// Yarn does not read all of npm's settings, and a mirror must serve both.
const REGISTRY = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();

/** A committed project whose settings are what `init` detected, with no edit. */
export async function initialised({ files, lock, tools }) {
  const project = await makeProject({ bare: true, settings: null, init: false, files, env: toolEnvironment(tools) });
  if (lock) await runIn(project, project.root, lock);
  const { missing } = await project.ok('init');
  expect(missing).toEqual([]);
  expect(project.read('constellation.json')).not.toContain(project.home);
  project.commit({});
  return project;
}

/** Checks that take long answer `wait` first. */
export async function settled(project, answer) {
  let action = await answer;
  while (action.action === 'wait') action = await project.shell(action.next);
  return action;
}

export function runIn(project, cwd, line) {
  return execa(line, { cwd, shell: true, env: project.env });
}

/** The variables under which a project finds what .ci/install-toolchains installed. `tools` go first on PATH. */
export function toolEnvironment(tools) {
  const bins = (folders) => folders.map((folder) => join(TOOLS, folder, 'bin'));
  return {
    CI: 'true',
    // uv's folder comes last because it has a Python of its own.
    PATH: [...bins([...(tools ?? []), 'package-managers', 'rust']), process.env.PATH, ...bins(['uv'])].join(delimiter),
    LLVM_COV: join(TOOLS, 'rust/bin/llvm-cov'),
    LLVM_PROFDATA: join(TOOLS, 'rust/bin/llvm-profdata'),
    // Maven starts a dozen times in a task, and never runs long enough to gain from the optimising compiler.
    MAVEN_OPTS: `${process.env.MAVEN_OPTS ?? ''} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC`,
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
    YARN_NPM_REGISTRY_SERVER: REGISTRY,
    ...(!tools && { YARN_REGISTRY: REGISTRY }),
  };
}
