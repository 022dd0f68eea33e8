import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Model } from '../core/vocabulary.ts';
import { readIfPresent } from '../system/files.ts';
import { writingCommands } from './allowed-commands.ts';
import { type Cli, COMMAND_TIMEOUT_MS, commandOf, notLoggedIn, probe } from './cli.ts';
import { describeExit, errorEnding, total } from './endings.ts';
import { jsonLines, parseJson } from './json.ts';
import type { Ending, Invocation, Launch, Output, Runner, RunnerSettings } from './runner.ts';

const CLAUDE: Cli = {
  name: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  login: 'Run `claude auth login`, or set ANTHROPIC_API_KEY to a valid key.',
};
const MODELS: Record<Model, string> = { default: 'sonnet', standard: 'sonnet', deep: 'opus' };
const EFFORTS: Record<Model, string> = { default: 'medium', standard: 'high', deep: 'xhigh' };

/** What is kept of the user's settings: how to reach a model, and what is forbidden. */
const userSettingsSchema = z.object({
  env: z.record(z.string(), z.coerce.string()).optional(),
  apiKeyHelper: z.string().optional(),
  awsAuthRefresh: z.string().optional(),
  awsCredentialExport: z.string().optional(),
  gcpAuthRefresh: z.string().optional(),
  modelOverrides: z.unknown().optional(),
  permissions: z.object({ deny: z.array(z.string()).optional() }).optional(),
});
const tokensSchema = z
  .object({
    input_tokens: z.number(),
    output_tokens: z.number(),
    cache_read_input_tokens: z.number().nullish(),
    cache_creation_input_tokens: z.number().nullish(),
  })
  .transform((usage) => total(Object.values(usage).map((count) => count ?? 0)));
const turnSchema = z.object({
  type: z.literal('assistant'),
  message: z.object({ id: z.string(), usage: tokensSchema }),
});
const resultSchema = z.object({
  type: z.literal('result'),
  is_error: z.boolean(),
  result: z.string().optional(),
  errors: z.array(z.string()).optional(),
  api_error_status: z.number().nullish(),
  total_cost_usd: z.number().optional(),
  usage: tokensSchema.optional(),
});

export function claudeRunner(settings: RunnerSettings): Runner {
  return {
    async requireReady(cwd: string): Promise<void> {
      const { stdout } = await probe(CLAUDE, { command: commandOf(CLAUDE.name, settings, ['auth', 'status']) }, cwd);
      const loggedOut = parseJson(
        stdout,
        z.object({ loggedIn: z.literal(false), apiProvider: z.literal('firstParty') }),
      );
      // Further arguments may bring a login that the status command does not see.
      if (loggedOut && !settings.args) throw notLoggedIn(CLAUDE);
    },
    invocation: (launch) => invocation(launch, settings),
    read,
  };
}

function invocation(launch: Launch, settings: RunnerSettings): Invocation {
  const { env, permissions, ...login } = readUserSettings();
  // Claude Code allows the commands that only read by itself, git's among them.
  const allow = [
    ...launch.readable.map((folder) => `Read(/${escapeRule(resolve(folder).replace(/[*?[\]]/g, '\\$&'))}/**)`),
    ...[...(launch.lookups ?? []), ...writingCommands(launch, settings)].flatMap(shellRules),
  ];
  const args = [
    ['-p', '--output-format', 'stream-json', '--verbose'],
    ['--model', settings.models?.[launch.model] ?? MODELS[launch.model]],
    ['--max-budget-usd', Math.max(launch.usd, 0.01).toFixed(2)],
    // The user's and the project's settings would bring their allow rules, hooks and MCP servers.
    ['--setting-sources', '', '--strict-mcp-config'],
    ['--settings', JSON.stringify({ ...login, permissions: { ...permissions, allow } })],
    ['--tools', launch.writes ? 'Read,Grep,Glob,Bash,Edit,Write' : 'Read,Grep,Glob,Bash'],
    // With no setting source, the project's CLAUDE.md is read only from an added folder.
    ['--add-dir', launch.cwd, launch.scratch],
    ['--permission-mode', launch.writes ? 'acceptEdits' : 'dontAsk'],
    settings.args ?? [],
  ];
  return {
    command: commandOf(CLAUDE.name, settings, args.flat()),
    env: {
      CLAUDE_CODE_MAX_RETRIES: process.env.CLAUDE_CODE_MAX_RETRIES ?? '2',
      BASH_DEFAULT_TIMEOUT_MS: String(COMMAND_TIMEOUT_MS),
      ...env,
      CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      // An inherited value of this variable would outrank `--effort`.
      CLAUDE_CODE_EFFORT_LEVEL: EFFORTS[launch.model],
    },
  };
}

function readUserSettings(): z.output<typeof userSettingsSchema> {
  const file = join(process.env.CLAUDE_CONFIG_DIR ?? join(homedir(), '.claude'), 'settings.json');
  return parseJson(String(readIfPresent(file) ?? ''), userSettingsSchema) ?? {};
}

function shellRules(command: string): string[] {
  return [`Bash(${escapeRule(command)})`, `Bash(${escapeRule(command)} *)`];
}

function escapeRule(text: string): string {
  return text.replace(/[\\()]/g, '\\$&');
}

function read(output: Output): Ending {
  const result = jsonLines(output.stdout, resultSchema).at(-1);
  if (!result) {
    // Each block of a turn repeats that turn's usage.
    const turns = new Map(jsonLines(output.stdout, turnSchema).map(({ message }) => [message.id, message.usage]));
    return { kind: 'failure', cause: describeExit(output), tokens: total([...turns.values()]) };
  }
  const spent = { tokens: result.usage, costUsd: result.total_cost_usd };
  if (!result.is_error) return { kind: 'report', text: result.result ?? '', ...spent };
  const message = result.result || result.errors?.join(' ') || describeExit(output);
  return { ...errorEnding(CLAUDE, message, result.api_error_status), ...spent };
}
