import { randomUUID } from 'node:crypto';
import { devNull } from 'node:os';
import { simpleGit } from 'simple-git';
import { clip } from '../core/phrases.ts';
import { childEnvironment } from '../system/environment.ts';
import { Blocked, TRY_AGAIN } from '../system/errors.ts';

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** The user's hooks run only where this is set. */
  hooks?: boolean;
  /** Gives up after this long without any output. */
  silenceMs?: number;
}

export interface GitResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

const CONFIG = [
  'branch.autoSetupMerge=false',
  'commit.gpgSign=false',
  // By default git syncs neither, and after a power cut the board would name a commit that is not there.
  'core.fsync=loose-object,reference',
  'core.fsyncMethod=fsync',
  'core.quotePath=false',
  'color.ui=false',
  'maintenance.auto=false',
];

/** Git often leaves out why. */
const CANNOT_WRITE = /(unable to|could not|couldn't|failed to|cannot) (create|write)(?!.*File exists)/i;
const CHECK_DISK = 'See that the disk has space and that you have write access, then run the same command again.';

/** A variable of this name is in the environment of every git that this process starts, so they can be found if it dies. */
export const OWN_MARK = `CONSTELLATION_GIT_${randomUUID().replaceAll('-', '')}`;
const VARIABLES = { LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', [OWN_MARK]: '1' };

export function isMark(text: string): boolean {
  return /^CONSTELLATION_GIT_\w{32}$/.test(text);
}

/** Returns stdout without its last line end. Any failure is `Blocked`, in git's own words. */
export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<string> {
  const result = await tryGit(cwd, args, options);
  if (result.exitCode !== 0) throw gitFailure(cwd, args, result);
  return result.stdout;
}

/** For commands that print entries ended by NUL. */
export async function gitEntries(cwd: string, args: string[], options: GitOptions = {}): Promise<string[]> {
  return (await git(cwd, args, options)).split('\0').slice(0, -1);
}

export async function tryGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const env = { ...childEnvironment(), ...VARIABLES, ...options.env };
  let ending = { exitCode: 0, stderr: '' };
  const client = simpleGit({
    baseDir: cwd,
    config: options.hooks ? CONFIG : [...CONFIG, `core.hooksPath=${devNull}`],
    // The environment is the user's own, and git needs it for credentials and proxies.
    allowEnvironment: Object.keys(env),
    allowConfig: ['*'],
    input: () => options.input,
    // All output is waited for, except from the network, where a shared ssh connection may hold the pipe for ever.
    completion: { onClose: true, onExit: options.silenceMs ? 200 : false },
    ...(options.silenceMs ? { timeout: { block: options.silenceMs } } : {}),
    // simple-git would pass exit 1 with an empty stderr as a success, so we judge the exit code ourselves.
    errors: (error, { exitCode, stdErr }) => {
      const stderr = Buffer.concat(stdErr).toString() || (error instanceof Error ? error.message : '');
      ending = { exitCode: exitCode ?? -1, stderr };
      return undefined;
    },
  });
  // After a command that printed nothing, simple-git waits 50 ms for output. An empty chunk spares that.
  client.outputHandler((_command, stdout) => queueMicrotask(() => stdout.emit('data', Buffer.alloc(0))));
  const stdout = await client.env(env).raw(args);
  if (ending.stderr.includes('spawn git ENOENT'))
    throw new Blocked('git is not installed.', 'Install git 2.38 or later.');
  return { ...ending, stdout: stdout.replace(/\n$/, '') };
}

export function gitFailure(cwd: string, args: string[], { stdout, stderr }: GitResult): Blocked {
  const said = (stderr || stdout || 'it said nothing, and may have been ended by a signal')
    .trim()
    .replace(/\/\/[^/@\s]+@/g, '//');
  return new Blocked(
    `git ${args[0]} failed in ${cwd}: ${clip(said, 600)}`,
    CANNOT_WRITE.test(said) ? CHECK_DISK : TRY_AGAIN,
  );
}
