import { writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import * as z from 'zod';
import { Blocked } from '../system/errors.ts';
import { READING_COMMANDS, WRITING_FLAG, writingCommands } from './allowed-commands.ts';
import { type Cli, COMMAND_TIMEOUT_MS, commandOf, probe } from './cli.ts';
import { describeExit, errorEnding, total } from './endings.ts';
import { jsonLines, parseJson } from './json.ts';
import { type Choices, chooseModels } from './opencode-models.ts';
import type { Ending, Invocation, Launch, Output, Runner, RunnerSettings } from './runner.ts';

const OPENCODE: Cli = {
  name: 'opencode',
  npmPackage: 'opencode-ai',
  login: "Run `opencode auth login`, or set your provider's key variable to a valid key.",
};
const AGENT = 'constellation';

type Rules = Record<string, 'allow' | 'deny'>;

const configSchema = z.looseObject({ agent: z.looseObject({}).optional() });
const textSchema = z.object({ type: z.literal('text'), part: z.object({ text: z.string(), messageID: z.string() }) });
const stepSchema = z.object({
  type: z.literal('step_finish'),
  part: z.object({
    messageID: z.string(),
    reason: z.string(),
    cost: z.number(),
    tokens: z.object({
      input: z.number(),
      output: z.number(),
      reasoning: z.number().optional(),
      cache: z.object({ read: z.number(), write: z.number() }).optional(),
    }),
  }),
});
const errorSchema = z.object({
  type: z.literal('error'),
  error: z.object({
    name: z.string(),
    data: z.object({ message: z.string(), statusCode: z.number(), responseBody: z.string() }).partial().default({}),
  }),
});

export function opencodeRunner(settings: RunnerSettings): Runner {
  let choices: Choices | undefined;
  return {
    async requireReady(cwd: string): Promise<void> {
      inheritedConfig();
      choices = await chooseModels(settings.models ?? {}, (...args) => ask(settings, args, cwd), OPENCODE.login);
    },
    invocation: (launch) => invocation(launch, settings, choices),
    read,
  };
}

async function ask(settings: RunnerSettings, args: string[], cwd: string): Promise<string> {
  const output = await probe(OPENCODE, { command: commandOf(OPENCODE.name, settings, args) }, cwd);
  if (output.exitCode === 0) return output.stdout;
  throw new Blocked(
    `\`opencode ${args.join(' ')}\` failed: ${describeExit(output)}`,
    'Run it yourself, and mend what it names.',
  );
}

function invocation(launch: Launch, settings: RunnerSettings, choices: Choices | undefined): Invocation {
  const { model = settings.models?.[launch.model], variant } = choices?.[launch.model] ?? {};
  const args = [
    // Without `--dir` it follows an inherited PWD; without `--title` it asks the model for one.
    ['run', '--format', 'json', '--agent', AGENT, '--dir', launch.cwd, '--title', 'Constellation'],
    model ? ['--model', model] : [],
    variant ? ['--variant', variant] : [],
    settings.args ?? [],
  ];
  const inherited = inheritedConfig();
  // An agent's own rules outrank the user's, which OPENCODE_PERMISSION would only be merged with.
  const agent = { ...inherited.agent, [AGENT]: { mode: 'primary', permission: permission(launch, settings) } };
  const shell = launch.writes ? {} : { shell: restrictedShell(launch.scratch) };
  return {
    command: commandOf(OPENCODE.name, settings, args.flat()),
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...inherited, ...shell, agent, share: 'disabled', snapshot: false }),
      OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: String(COMMAND_TIMEOUT_MS),
    },
  };
}

function inheritedConfig(): z.output<typeof configSchema> {
  const config = parseJson(process.env.OPENCODE_CONFIG_CONTENT || '{}', configSchema);
  if (config) return config;
  throw new Blocked(
    'OPENCODE_CONFIG_CONTENT is not a plain JSON object, so the permissions of a role cannot be added to it.',
    'Correct it, or move it to a file and name that in OPENCODE_CONFIG.',
  );
}

/** Its rules do not see the redirection in `git status && git log > file`. Restricted bash refuses every one. */
function restrictedShell(scratch: string): string {
  const file = join(scratch, 'restricted-bash');
  writeFileSync(file, '#!/bin/sh\nexec bash --restricted "$@"\n', { mode: 0o755 });
  return file;
}

/** The last rule that matches decides. None is "ask", which would end the run without a report. */
function permission(launch: Launch, settings: RunnerSettings): Record<string, string | Rules> {
  const rules = (decision: Rules[string], patterns: string[]): Rules =>
    Object.fromEntries(patterns.map((pattern) => [pattern, decision]));
  const withArguments = (commands: string[]): string[] => commands.map((command) => `${command} *`);
  // Edits are matched by their path from the worktree, and other folders by their whole path.
  const editsUnder = (folder: string): string => `${relative(launch.cwd, folder)}/*`;
  // Windows cannot start the restricted shell.
  const hasShell = launch.writes || process.platform !== 'win32';
  return {
    '*': 'deny',
    ...rules('allow', ['read', 'glob', 'grep', 'list', 'todowrite']),
    external_directory: rules(
      'allow',
      [launch.scratch, ...launch.readable].map((folder) => `${resolve(folder)}/*`),
    ),
    edit: launch.writes ? { '*': 'allow', '../*': 'deny', [editsUnder(launch.scratch)]: 'allow' } : 'deny',
    bash: {
      ...rules('allow', withArguments(hasShell ? [...READING_COMMANDS, ...(launch.lookups ?? [])] : [])),
      ...rules('deny', [`git *${WRITING_FLAG}*`]),
      ...rules('allow', withArguments(writingCommands(launch, settings))),
    },
  };
}

function read(output: Output): Ending {
  const steps = jsonLines(output.stdout, stepSchema).map(({ part }) => part);
  const counts = steps.flatMap(({ tokens: { cache, ...rest } }) => Object.values({ ...rest, ...cache }));
  // A cost of 0 is what it gives for a model whose price it does not know.
  const spent = { tokens: total(counts), costUsd: total(steps.map(({ cost }) => cost)) || undefined };
  const last = steps.at(-1);
  const error = jsonLines(output.stdout, errorSchema)[0]?.error;
  if (output.exitCode === 0 && last?.reason === 'stop') {
    const parts = jsonLines(output.stdout, textSchema).filter(({ part }) => part.messageID === last.messageID);
    return { kind: 'report', text: parts.map(({ part }) => part.text).join('\n'), ...spent };
  }
  if (!error) {
    const cause =
      output.exitCode === 0 ? `it stopped before its report (${last?.reason ?? 'no step'})` : describeExit(output);
    return { kind: 'failure', cause, ...spent };
  }
  const { message = error.name, statusCode, responseBody } = error.data;
  const status = error.name === 'ProviderAuthError' ? 401 : statusCode;
  return { ...errorEnding(OPENCODE, [message, responseBody].filter(Boolean).join(' '), status), ...spent };
}
