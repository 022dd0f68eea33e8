import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { PERSON } from '../../src/messages/caller.ts';
import { linkTo } from '../../src/messages/operations.ts';
import { openWorkspace } from '../../src/messages/store/workspace.ts';
import { BIN, makeProject, tempFolder } from '../support/project.ts';

/** Put together here, so that no scanner takes this file for a leak. */
export const GITHUB_TOKEN = ['ghp', 'k3Jd92Lq0ZpX7vBn41TsWy6RfGh8McE5uAo2'].join('_');

/** Messages need a repository, and no board. */
export function repository(options = {}) {
  return makeProject({ init: false, ...options });
}

/** The official client, on a real `mcp` process. */
export function overStdio(
  project,
  { agent, session, client = 'test', env, cwd = project.root, args = [], ...options } = {},
) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, 'mcp', ...(agent ? ['--agent', agent] : []), ...args],
    cwd,
    env: { ...(session && { CLAUDE_CODE_SESSION_ID: session }), ...env },
    stderr: 'ignore',
  });
  return connected(transport, client, options);
}

export function overHttp(url, token, options) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return connected(new StreamableHTTPClientTransport(new URL(url), { requestInit }), 'test', options);
}

async function connected(transport, name, options) {
  const client = new Client({ name, version: '1' }, options);
  onTestFinished(() => client.close());
  await client.connect(transport);
  const attempt = async (tool, args, _meta) => {
    const result = await client.callTool({ name: `constellation_v1_${tool}`, arguments: args, _meta });
    return [Boolean(result.isError), JSON.parse(result.content[0].text)];
  };
  const expecting =
    (wanted) =>
    async (tool, args = {}, meta = undefined) => {
      const [failed, answer] = await attempt(tool, args, meta);
      if (failed !== wanted) throw new Error(`${tool} answered ${JSON.stringify(answer)}`);
      return failed ? `${answer.error} ${answer.hint}` : answer;
    };
  return { client, pid: transport.pid, call: expecting(false), refusal: expecting(true) };
}

/** A real `serve` process on a free port of loopback. Returns its URL. */
export async function serve(project, args = [], options = {}) {
  const server = project.start(['serve', '--port', '0', '--json', ...args], options);
  onTestFinished(async () => {
    server.kill();
    await server;
  });
  const [line] = await once(createInterface(server.stdout), 'line');
  return JSON.parse(line).url;
}

export function hook(project, event, input, args = [], options = {}) {
  const payload = typeof input === 'string' ? input : JSON.stringify({ cwd: project.root, ...input });
  return project.run(['hook', event, ...args], { input: payload, ...options });
}

/** The store in this process, for rules that need many messages or a clock. */
export async function inProcess() {
  const workspace = await openWorkspace(tempFolder(), 'test');
  const link = linkTo(workspace);
  const as = (caller) => Object.assign((operation, input = {}) => link(caller, operation, input), { who: caller.name });
  const agent = async (name, session = name) => {
    const call = as({ name, kind: 'agent', session });
    await call('start_session');
    return call;
  };
  return { agent, person: as(PERSON), db: workspace.db };
}

export function texts(messages) {
  return messages.map(({ text }) => text);
}
