import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Model } from '../core/vocabulary.ts';
import { readIfPresent } from '../system/files.ts';
import { type Cli, commandOf, notLoggedIn, probe } from './cli.ts';
import { serversOff } from './codex-servers.ts';
import { describeExit, errorEnding, total } from './endings.ts';
import { jsonLines } from './json.ts';
import type { Ending, Invocation, Launch, Output, Runner, RunnerSettings } from './runner.ts';

const CODEX: Cli = {
  name: 'codex',
  npmPackage: '@openai/codex',
  login: 'Run `codex login`, or set CODEX_API_KEY, or the key variable of your own provider, to a valid key.',
};
const EFFORTS: Record<Model, string> = { default: 'low', standard: 'medium', deep: 'high' };
const KEY_VARIABLES = ['CODEX_API_KEY', 'CODEX_ACCESS_TOKEN', 'OPENAI_API_KEY', 'OPENAI_BASE_URL'];
// Hooks, apps and plugins act outside the sandbox; without the last, a server that is down is tried for ever.
const FEATURES_OFF = ['hooks', 'apps', 'plugins', 'unbounded_connection_retries'];

const messageSchema = z.object({
  type: z.literal('item.completed'),
  item: z.object({ type: z.literal('agent_message'), text: z.string() }),
});
const turnSchema = z.object({
  type: z.enum(['turn.completed', 'turn.failed']),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
  error: z.object({ message: z.string() }).optional(),
});

export function codexRunner(settings: RunnerSettings): Runner {
  return {
    async requireReady(cwd: string): Promise<void> {
      const { stderr } = await probe(CODEX, { command: commandOf(CODEX.name, settings, ['login', 'status']) }, cwd);
      if (/^Not logged in/m.test(stderr) && !mayNeedNoLogin(settings, cwd)) throw notLoggedIn(CODEX);
    },
    invocation: (launch) => invocation(launch, settings),
    read,
  };
}

/** `codex login status` knows only the stored login, not keys in variables or other providers. */
function mayNeedNoLogin({ args, command = [] }: RunnerSettings, cwd: string): boolean {
  if (args || command.length > 1 || KEY_VARIABLES.some((name) => process.env[name])) return true;
  const files = [
    ...[codexHome(), join(cwd, '.codex'), '/etc/codex'].map((folder) => join(folder, 'config.toml')),
    join(codexHome(), '.env'),
  ];
  return files.some((file) => /^[^#\n]*(model_provider|base_url|_API_KEY)/m.test(String(readIfPresent(file) ?? '')));
}

function invocation(launch: Launch, settings: RunnerSettings): Invocation {
  const model = settings.models?.[launch.model];
  const config = {
    approval_policy: 'never',
    model_reasoning_effort: EFFORTS[launch.model],
    web_search: 'disabled',
    // Without the network, tests can neither listen on loopback nor use Node's spawnSync.
    'sandbox_workspace_write.network_access': launch.writes,
    'sandbox_workspace_write.writable_roots': launch.writes ? writableFolders(launch) : [],
    ...Object.fromEntries(FEATURES_OFF.map((feature) => [`features.${feature}`, false])),
  };
  const args = [
    ['exec', '--json', '--cd', launch.cwd],
    model ? ['--model', model] : [],
    // A command that one of the user's rules allows would run outside the sandbox.
    ['--ignore-rules', '--sandbox', launch.writes ? 'workspace-write' : 'read-only'],
    Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${JSON.stringify(value)}`]),
    ['-c', `mcp_servers=${serversOff(codexHome(), launch.cwd)}`],
    settings.args ?? [],
    ['-'],
  ];
  return { command: commandOf(CODEX.name, settings, args.flat()) };
}

/** Codex keeps the worktree's own git folder read-only unless it is named, and `verify` stages the work there. */
function writableFolders({ cwd, scratch, writtenByVerify, lockedByLookups = [] }: Launch): string[] {
  const link = join(cwd, '.git');
  const isLinked = statSync(link, { throwIfNoEntry: false })?.isFile();
  const gitFolder = isLinked && readFileSync(link, 'utf8').match(/^gitdir: (.+)/)?.[1];
  return [scratch, ...writtenByVerify, ...lockedByLookups, ...(gitFolder ? [resolve(cwd, gitFolder)] : [])];
}

export function codexHome(): string {
  return process.env.CODEX_HOME ?? join(homedir(), '.codex');
}

function read(output: Output): Ending {
  const turn = jsonLines(output.stdout, turnSchema).at(-1);
  if (!turn) return { kind: 'failure', cause: describeExit(output) };
  const tokens = total(Object.values(turn.usage ?? {}));
  if (turn.type === 'turn.completed')
    return { kind: 'report', text: jsonLines(output.stdout, messageSchema).at(-1)?.item.text ?? '', tokens };
  const message = turn.error?.message ?? describeExit(output);
  const status = /Missing environment variable/.test(message) ? 401 : Number(message.match(/status:? (\d{3})\b/)?.[1]);
  return { ...errorEnding(CODEX, message, status), tokens };
}
