import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { childEnvironment } from '../system/environment.ts';
import { Blocked } from '../system/errors.ts';
import type { Invocation, Output, RunnerSettings } from './runner.ts';

/** An agent CLI, and what to tell a person when it cannot run. */
export interface Cli {
  /** Of the runner and of its program. */
  name: string;
  npmPackage: string;
  login: string;
}

/** For one shell command of an agent. The two minutes that the CLIs allow are too few for many a test suite. */
export const COMMAND_TIMEOUT_MS = 600_000;
const PROBE_TIMEOUT_MS = 30_000;

export function commandOf(name: string, settings: RunnerSettings, args: string[]): Invocation['command'] {
  const [program = name, ...leading] = settings.command ?? [];
  return [program, ...leading, ...args];
}

/** Asks the CLI something that calls no model. Throws `Blocked` where it cannot be started. */
export async function probe(cli: Cli, { command: [program, ...args], env }: Invocation, cwd: string): Promise<Output> {
  // OpenCode exits without flushing a pipe, so a long answer arrives whole only in a file.
  const folder = mkdtempSync(join(tmpdir(), 'constellation-probe-'));
  const file = join(folder, 'stdout');
  const descriptor = openSync(file, 'w');
  try {
    const result = await execa(program, args, {
      cwd,
      env: { ...childEnvironment(), ...env, PWD: cwd },
      extendEnv: false,
      stdin: 'ignore',
      // execa takes any descriptor, though its types stop at 9.
      stdout: descriptor as 9,
      timeout: PROBE_TIMEOUT_MS,
      reject: false,
    });
    // A shell's 126 and 127 come from a wrapper whose program is missing, as after a skipped install script.
    if (result.code === 'ENOENT' || result.code === 'EACCES' || result.exitCode === 126 || result.exitCode === 127)
      throw new Blocked(
        `The runner ${cli.name} is not installed: \`${program}\` cannot be started.`,
        `Run \`npm install -g ${cli.npmPackage}\` with its install scripts allowed, or set runners.${cli.name}.command in constellation.json.`,
      );
    return { exitCode: result.exitCode ?? null, stdout: readFileSync(file, 'utf8'), stderr: result.stderr };
  } finally {
    closeSync(descriptor);
    rmSync(folder, { recursive: true, force: true });
  }
}

export function notLoggedIn(cli: Cli): Blocked {
  return new Blocked(`The runner ${cli.name} is not logged in.`, cli.login);
}
