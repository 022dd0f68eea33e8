import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { shellLine } from '../../src/system/quote.ts';
import { makeFleet } from '../headless/fleet.ts';
import { tempFolder, write } from '../support/project.ts';

const REAL_BD = process.env.CONSTELLATION_TEST_BD;
const PROGRAM = REAL_BD ? [REAL_BD] : [process.execPath, fileURLToPath(new URL('bd-stand-in.cjs', import.meta.url))];

// CRASH=before-close or after-create kills the board that called bd, at that moment.
const SHIM = `#!/bin/sh
if [ "$CRASH" = "before-$1" ]; then kill -9 $PPID; exit 1; fi
${shellLine(PROGRAM)} "$@" || exit
if [ "$CRASH" = "after-$1" ]; then kill -9 $PPID; fi
`;
const NO_TELEMETRY = { BD_DISABLE_METRICS: '1', BD_DISABLE_EVENT_FLUSH: '1', DOLT_DISABLE_EVENT_FLUSH: '1' };

/**
 * A project whose Beads holds the feature `app-f` and the given issues, by id; without them it has no Beads.
 * A dotted id is a child, and `blockers` are ids. The runner `scripted` plays every agent.
 */
export async function beadsProject(issues, { env: more } = {}) {
  const home = tempFolder();
  write(home, { 'bin/bd': SHIM });
  chmodSync(join(home, 'bin/bd'), 0o755);
  const env = {
    ...NO_TELEMETRY,
    HOME: home,
    XDG_CONFIG_HOME: join(home, '.config'),
    PATH: join(home, 'bin') + delimiter + process.env.PATH,
    BEADS_DIR: undefined,
    BD_STAND_IN_STORE: join(home, 'issues.json'),
  };
  const { project, starts } = await makeFleet({}, { tasks: [], settings: { test: false }, env });
  const options = { cwd: project.root, env: { ...project.env } };
  const bd = async (verb, ...args) => JSON.parse((await execa('bd', [verb, '--json', ...args], options)).stdout);
  const lines = Object.entries({ 'app-f': { issue_type: 'feature' }, ...issues }).map(exportLine);
  if (issues) {
    const init = ['init', ...(REAL_BD ? ['--prefix=app', '--non-interactive', '--skip-hooks', '--skip-agents'] : [])];
    await execa('bd', init, options);
    await execa('bd', ['import', '-'], { ...options, input: lines.join('\n') });
    project.commit({ '.beads/issues.jsonl': `${lines.join('\n')}\n` });
  }
  Object.assign(project.env, more);
  const all = async () =>
    Object.fromEntries((await bd('list', '--all', '--limit=0')).map((issue) => [issue.id, issue]));
  return {
    project,
    bd,
    all,
    starts,
    statuses: async () => Object.fromEntries(Object.values(await all()).map(({ id, status }) => [id, status])),
  };
}

function exportLine([id, { blockers = [], ...fields }]) {
  const parents = /^(.+)\.\d+$/.exec(id)?.slice(1) ?? [];
  const edge = (type) => (other) => ({ issue_id: id, depends_on_id: other, type });
  const dependencies = [...parents.map(edge('parent-child')), ...blockers.map(edge('blocks'))];
  return JSON.stringify({ id, title: `Title of ${id}`, issue_type: 'task', priority: 2, dependencies, ...fields });
}

/** The Beads id that the dispatch's prompt tells its agent to look up. */
export function issueOf({ prompt }) {
  return /Your task, \S+ `bd show (\S+)`/.exec(prompt)?.[1];
}

/** Plays scripted agents from a scout's or a worker's dispatch to the end of its reviews. `env` is the last call's. */
export async function build(project, first, { findings, env } = {}) {
  const worker = first.agent === 'scout' ? await project.answer(first, { verdict: 'COMPLETE' }) : first;
  const files = { [`${worker.run}.txt`]: 'work' };
  const { dispatches } = await project.answer(worker, { verdict: 'COMPLETE' }, { files });
  await project.answer(dispatches[0], { verdict: 'APPROVED' });
  return project.answer(dispatches[1], { verdict: 'APPROVED', findings }, { env });
}
