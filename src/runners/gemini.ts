import { writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import * as z from 'zod';
import type { Model } from '../core/vocabulary.ts';
import { READING_COMMANDS, WRITING_FLAG, writingCommands } from './allowed-commands.ts';
import { type Cli, commandOf, notLoggedIn, probe } from './cli.ts';
import { describeExit, errorEnding } from './endings.ts';
import { jsonLines } from './json.ts';
import type { Ending, Invocation, Launch, Output, Runner, RunnerSettings } from './runner.ts';

const GEMINI: Cli = {
  name: 'gemini',
  npmPackage: '@google/gemini-cli',
  login: 'Run `gemini` and sign in, or set GEMINI_API_KEY to a valid key.',
};
/** Gemini CLI has no flag for reasoning effort. It resolves these aliases to what the account can use. */
const MODELS: Record<Model, string> = { default: 'flash-lite', standard: 'flash', deep: 'pro' };
/** A login that has expired must fail, not wait for a browser. */
const ENV = { NO_BROWSER: 'true' };
const NOT_LOGGED_IN = 41;
/** An API error ends it with the HTTP status, of which an exit code holds the low byte. */
const STATUSES = [401, 402, 403, 404, 429, 502, 503, 504, 529];
const READING_TOOLS = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search'];
const EDITING_TOOLS = ['write_file', 'replace'];
const SHELL = 'run_shell_command';

const turnSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({ type: z.literal('tool_result') }),
]);
const resultSchema = z.object({
  type: z.literal('result'),
  status: z.string(),
  error: z.object({ message: z.string() }).optional(),
  stats: z.object({ total_tokens: z.number() }).optional(),
});

export function geminiRunner(settings: RunnerSettings): Runner {
  return {
    async requireReady(cwd: string): Promise<void> {
      // It has no status command, but it checks the login before it finds that there is no prompt.
      const command = commandOf(GEMINI.name, settings, ['--skip-trust', '--extensions', 'none']);
      if ((await probe(GEMINI, { command, env: ENV }, cwd)).exitCode === NOT_LOGGED_IN) throw notLoggedIn(GEMINI);
    },
    invocation: (launch) => invocation(launch, settings),
    read,
  };
}

function invocation(launch: Launch, settings: RunnerSettings): Invocation {
  const policyFile = join(launch.scratch, 'gemini-policy.toml');
  writeFileSync(policyFile, policy(launch, settings));
  // It splits these paths at commas. Relative ones leave out the repository's name, which may hold one.
  const fromWorktree = (path: string): string => relative(launch.cwd, path);
  const folders = [launch.scratch, ...launch.readable].map(fromWorktree).filter((folder) => !folder.includes(','));
  const args = [
    ['--output-format', 'stream-json', '--skip-trust', '--extensions', 'none'],
    ['--model', settings.models?.[launch.model] ?? MODELS[launch.model]],
    ['--approval-mode', launch.writes ? 'auto_edit' : 'default', '--policy', fromWorktree(policyFile)],
    folders.flatMap((folder) => ['--include-directories', folder]),
    settings.args ?? [],
  ];
  return { command: commandOf(GEMINI.name, settings, args.flat()), env: ENV };
}

/** Later rules outrank earlier ones, and even the first outranks what the user's settings allow. */
function policy(launch: Launch, settings: RunnerSettings): string {
  const writing = writingCommands(launch, settings);
  const readOnlyFolders = launch.readable.map((folder) => `\\Q${JSON.stringify(resolve(folder)).slice(1, -1)}\\E`);
  const rules = [
    { decision: 'deny', toolName: '*' },
    { decision: 'allow', toolName: [...READING_TOOLS, ...(launch.writes ? EDITING_TOOLS : [])] },
    ...readOnlyFolders.map((folder) => ({
      decision: 'deny',
      toolName: EDITING_TOOLS,
      argsPattern: `"file_path":"${folder}`,
    })),
    {
      decision: 'allow',
      toolName: SHELL,
      commandPrefix: [...READING_COMMANDS, ...(launch.lookups ?? [])],
      allowRedirection: launch.writes,
    },
    { decision: 'deny', toolName: SHELL, commandRegex: `git [^\\x00]*${WRITING_FLAG}` },
    ...(launch.writes
      ? [
          {
            decision: 'allow',
            toolName: SHELL,
            commandPrefix: writing,
            allowRedirection: true,
            allowCommandSubstitution: true,
          },
        ]
      : []),
  ];
  const table = (rule: object): string =>
    ['[[rule]]', ...Object.entries(rule).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)].join('\n');
  return rules.map((rule, index) => table({ ...rule, priority: 800 + index })).join('\n\n');
}

function read(output: Output): Ending {
  const result = jsonLines(output.stdout, resultSchema).at(-1);
  const tokens = result?.stats?.total_tokens;
  if (result?.status === 'success') return { kind: 'report', text: lastMessage(output.stdout), tokens };
  const status = output.exitCode === NOT_LOGGED_IN ? 401 : STATUSES.find((code) => code % 256 === output.exitCode);
  if (!result?.error && !status) return { kind: 'failure', cause: describeExit(output), tokens };
  return { ...errorEnding(GEMINI, result?.error?.message ?? describeExit(output), status), tokens };
}

/** It arrives in pieces, after the last tool call. */
function lastMessage(stdout: string): string {
  return jsonLines(stdout, turnSchema).reduce(
    (text, event) => (event.type === 'message' ? text + event.content : ''),
    '',
  );
}
