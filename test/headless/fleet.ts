import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { vi } from 'vitest';
import { makeProject, tempFolder } from '../support/project.ts';

const AGENT = fileURLToPath(new URL('agent.cjs', import.meta.url));

/** A project whose runner `scripted` plays the given script (see agent.cjs), with a task for each list of flags. */
export async function makeFleet(
  script = {},
  { tasks = [['--no-tests', 'not the point']], settings = {}, ...options } = {},
) {
  const scriptFile = join(tempFolder(), 'script.json');
  writeFileSync(scriptFile, JSON.stringify(script));
  writeFileSync(`${scriptFile}.log`, '');
  const runners = { scripted: { command: [process.execPath, AGENT, scriptFile] } };
  const project = await makeProject({ ...options, settings: { runners, ...settings } });
  for (const flags of tasks) await project.ok('create', '--title', 'A task', ...flags);
  const start = (...args) => project.start(['pipeline', ...args, '--exec', '--runner', 'scripted']);
  const starts = () =>
    readFileSync(`${scriptFile}.log`, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const run = async (...args) => {
    const { exitCode, stdout, stderr } = await start(...args);
    return {
      exitCode,
      stderr,
      actions: stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    };
  };
  return {
    project,
    start,
    run,
    starts,
    started: (agent) => until(() => starts().find((entry) => entry.agent === agent)),
  };
}

export function until(condition) {
  return vi.waitUntil(condition, { timeout: 60_000, interval: 20 });
}

/** A process that has died but was not yet reaped counts as gone. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
