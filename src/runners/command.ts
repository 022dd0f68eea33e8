import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { Blocked } from '../system/errors.ts';
import { commandOf } from './cli.ts';
import { describeExit } from './endings.ts';
import type { Ending, Output, Runner, RunnerSettings } from './runner.ts';

/** EX_TEMPFAIL */
const RATE_LIMITED = 75;

/** Any program that takes the prompt on stdin and prints the report. */
export function commandRunner(name: string, settings: RunnerSettings): Runner {
  const command = commandOf(name, settings, settings.args ?? []);
  return {
    async requireReady(cwd: string): Promise<void> {
      if (candidates(command[0], cwd).some(isExecutable)) return;
      throw new Blocked(
        `The runner ${name} is not installed: \`${command[0]}\` cannot be started.`,
        `Install it, or correct runners.${name}.command in constellation.json.`,
      );
    },
    invocation: () => ({ command }),
    read,
  };
}

function read(output: Output): Ending {
  if (output.exitCode === 0) return { kind: 'report', text: output.stdout };
  return { kind: output.exitCode === RATE_LIMITED ? 'rate-limit' : 'failure', cause: describeExit(output) };
}

/** The program is looked for, not tried: starting it might start an agent. */
function candidates(program: string, cwd: string): string[] {
  const folders = basename(program) === program ? (process.env.PATH ?? '').split(delimiter) : [];
  const paths = folders.length > 0 ? folders.map((folder) => join(folder, program)) : [program];
  const endings = ['', ...(process.env.PATHEXT?.split(delimiter) ?? [])];
  return paths.flatMap((path) => endings.map((ending) => resolve(cwd, path + ending)));
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
