import { stripVTControlCharacters } from 'node:util';
import { childEnvironment } from './environment.ts';
import { runProcess } from './process.ts';

export interface ShellResult {
  /** Null where it was ended, by the time limit or by a signal. */
  exitCode: number | null;
  timedOut: boolean;
  /** The end of stdout and stderr together. */
  output: string;
}

const KEPT_OUTPUT = 6000;
const KEYS =
  /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|GOOGLE|OPENROUTER|CURSOR|CONSTELLATION|GH|GITHUB)_(\w+_)?(KEY|TOKEN)$/;

/** Runs a line from the settings, without the model's or GitHub's keys. No process of it outlives the call. */
export async function runShell(
  line: string,
  cwd: string,
  timeoutSeconds: number,
  variables: Record<string, string> = {},
): Promise<ShellResult> {
  const inherited = Object.entries(childEnvironment()).filter(([name]) => !KEYS.test(name));
  const env = { ...Object.fromEntries(inherited), CI: 'true', ...variables };
  const { exitCode, timedOut, stdout } = await runProcess(line, {
    cwd,
    env,
    timeoutSeconds,
    keptBytes: KEPT_OUTPUT,
    mixed: true,
  });
  return { exitCode, timedOut, output: stripVTControlCharacters(stdout).trim() };
}

/** How a line that did not succeed ended, to follow its name in a sentence. */
export function describeEnd({ exitCode, timedOut }: ShellResult): string {
  if (timedOut) return 'did not finish within test.timeoutSeconds';
  return exitCode === null ? 'was killed' : `exited with ${exitCode}`;
}
