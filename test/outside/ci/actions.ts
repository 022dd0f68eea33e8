import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { makeFleet } from '../../headless/fleet.ts';
import { BIN, git, Project, tempFolder, write } from '../../support/project.ts';
import { startStandIn } from '../github/stand-in.ts';

// A stand-in for the Actions runner. It runs the installed workflow's own `run` steps, and plays its checkout by a clone.

export const KEY = 'a key for the tests, of some length';
export const STATE = 'refs/constellation/state/issue-7';

/** A repository with the workflow installed for the scripted runner, in which maya may write and tom may triage. */
export async function makeRepository(script, options = {}) {
  const github = await startStandIn();
  onTestFinished(async () => {
    await github.close();
    expect(github.strayRequests).toEqual([]);
  });
  Object.assign(github.reactions.permissions, { maya: 'write', tom: 'read' });
  const fleet = await makeFleet(script, { tasks: [], init: false, ...options });
  const { project } = fleet;
  await packLauncher(join(project.root, 'tool.tgz'));
  await project.ok('install', 'ci', '--runner', 'scripted', '--package', 'tool.tgz');
  project.commit({});
  project.git('push', github.bare, 'main');

  let runs = 0;
  const clone = () => {
    const fresh = new Project(tempFolder(), 'app', { ...github.env, CONSTELLATION_STATE_KEY: KEY });
    git(fresh.home, 'init', '-q', fresh.root);
    github.addOrigin(fresh.root);
    fresh.git('fetch', 'origin');
    fresh.git('checkout', 'main');
    return fresh;
  };
  const job = (name, event, more) => runJob(clone(), name, event, { id: ++runs, ...more });
  return {
    github,
    fleet,
    clone,
    label({ by = 'maya', author = 'stranger', title = 'Add f001', body = 'It returns 1.', ...more } = {}) {
      const issue = {
        number: 7,
        html_url: `http://${github.repository}/issues/7`,
        user: { login: author },
        title,
        body,
      };
      return job('issues', { action: 'labeled', sender: { login: by }, issue }, more);
    },
    dispatch: (inputs, more) =>
      job('workflow_dispatch', { sender: { login: 'maya' }, inputs: { issue: '7', ...inputs } }, more),
  };
}

/** `during` gets the process of the step `work`. With `isLost`, the machine does not live to run the last step. */
async function runJob(clone, name, event, { id, key = KEY, during, isLost }) {
  const { home, root } = clone;
  const { GH_TOKEN, CONSTELLATION_STATE_KEY: _, ...machine } = clone.env;
  const values = { 'github.token': GH_TOKEN, 'secrets.CONSTELLATION_STATE_KEY': key };
  write(home, { 'event.json': JSON.stringify(event), 'summary.md': '' });
  const env = {
    ...machine,
    GH_TOKEN: undefined,
    PATH: join(home, 'npm', 'bin') + delimiter + machine.PATH,
    npm_config_prefix: join(home, 'npm'),
    npm_config_cache: join(home, 'npm-cache'),
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
    GITHUB_ACTIONS: 'true',
    GITHUB_RUN_ID: String(id),
    GITHUB_EVENT_NAME: name,
    GITHUB_EVENT_PATH: join(home, 'event.json'),
    GITHUB_STEP_SUMMARY: join(home, 'summary.md'),
  };
  const [codes, logs] = [[], []];
  const { steps } = parse(clone.read('.github/workflows/constellation.yml')).jobs.task;
  for (const step of steps.filter(({ run }) => run)) {
    if (codes.some((code) => code !== 0) && (isLost || !step.if?.startsWith('always()'))) break;
    const own = Object.entries(step.env).map(([variable, text]) => [
      variable,
      text.replace(/\$\{\{ (.+) \}\}/, (_, expression) => values[expression]),
    ]);
    writeFileSync(join(home, 'step.sh'), step.run);
    const options = { cwd: root, env: { ...env, ...Object.fromEntries(own) }, reject: false, all: true };
    const child = execa('bash', ['-e', join(home, 'step.sh')], options);
    if (step.id === 'work') await during?.(child, clone);
    const { exitCode, signal, all } = await child;
    codes.push(exitCode ?? signal);
    logs.push(all);
  }
  return { codes, log: logs.join('\n'), summary: readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8'), clone };
}

/** A package that only starts the build under test, so that installing it needs no registry. */
function packLauncher(file) {
  const folder = tempFolder();
  write(folder, {
    'package/package.json': JSON.stringify({ name: 'launcher', version: '1.0.0', bin: { constellation: 'start' } }),
    'package/start': `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n`,
  });
  return execa('tar', ['-czf', file, '-C', folder, 'package']);
}
