import { existsSync } from 'node:fs';
import { execa } from 'execa';
import type * as z from 'zod';
import { oneLine } from '../render/escape.ts';
import { Blocked } from '../system/errors.ts';
import { hintFor, loginCommand, loginHint, networkHint } from './hints.ts';

export interface Target {
  /** `HOST/OWNER/NAME` */
  repository: string;
  cwd: string;
  /** For each call of gh. */
  deadlineMs?: number;
}

const DEADLINE_MS = 30_000;
const MAX_CAUSE_LENGTH = 500;
const EXIT_NOT_LOGGED_IN = 4;

/** Overrides whatever would make gh ask, page, or decorate the output that we parse. */
const PLAIN_OUTPUT = {
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  GH_NO_EXTENSION_UPDATE_NOTIFIER: '1',
  GH_PAGER: 'cat',
  GH_FORCE_TTY: '',
  GH_DEBUG: '0',
  CLICOLOR_FORCE: '0',
  NO_COLOR: '1',
};

/** Returns what gh printed. Any failure is `Blocked`, with its cause and the way out. */
export async function gh(
  { repository, cwd, deadlineMs = DEADLINE_MS }: Target,
  args: string[],
  stdin = '',
): Promise<string> {
  if (!existsSync(cwd)) throw new Blocked(`gh cannot run in ${cwd}: it is gone.`, 'Run `constellation doctor`.');

  const child = execa('gh', args, { cwd, env: PLAIN_OUTPUT, input: stdin, reject: false });
  let late = false;
  const deadline = setTimeout(() => {
    late = true;
    child.kill('SIGKILL');
    // execa's own timeout would go on waiting for pipes that the child of a wrapper script holds open.
    for (const pipe of child.stdio) pipe?.destroy();
  }, deadlineMs);
  const result = await child;
  clearTimeout(deadline);
  if (!result.failed) return result.stdout;

  const command = `gh ${args[0]} ${args[1]}`;
  if (result.code === 'ENOENT') {
    throw new Blocked(
      'The GitHub CLI (gh) is not installed, or not on PATH.',
      `Install it from https://cli.github.com, then run \`${loginCommand(repository)}\`.`,
    );
  }
  if (late) throw new Blocked(`${command} gave no answer within ${deadlineMs / 1000} s.`, networkHint(repository));
  if (result.exitCode === EXIT_NOT_LOGGED_IN) throw new Blocked('gh is not logged in.', loginHint(repository));
  // Not execa's message, which quotes the title: untrusted text must not decide how a failure is read.
  const cause = gist(result.stderr ?? '') || (result.code ?? result.signal ?? `exit code ${result.exitCode}`);
  throw new Blocked(`${command} failed: ${cause}`, hintFor(cause, repository));
}

export function isRefusal(error: unknown, cause: RegExp): boolean {
  return error instanceof Blocked && cause.test(error.message);
}

export function parseAnswer<T>(schema: z.ZodType<T>, answer: string): T {
  try {
    return schema.parse(JSON.parse(answer));
  } catch {
    throw unreadableAnswer(answer);
  }
}

export function unreadableAnswer(answer: string): Blocked {
  return new Blocked(
    `gh gave an answer that cannot be read: ${gist(answer) || 'it was empty'}`,
    'Check that `gh --version` shows the GitHub CLI, 2.23 or later, then try again.',
  );
}

function gist(output: string): string {
  return oneLine(output.replace(/^Warning: \d+ uncommitted changes?$/m, '')).slice(0, MAX_CAUSE_LENGTH);
}
