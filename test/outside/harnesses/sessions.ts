import { on } from 'node:events';
import { appendFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { codexFingerprints } from '../../../src/install/codex-hooks.ts';
import { Draft } from '../../../src/install/editing/draft.ts';
import { locate } from '../../../src/store/locate.ts';
import { BIN, makeProject, write } from '../../support/project.ts';
import * as clis from '../runners/clis.ts';
import { makeMachine } from '../runners/machine.ts';
import { startScriptedModel } from '../runners/scripted-model.ts';

// For each CLI: how a user starts a session, what it notes when they approve what `doctor` names, and our tools' names.

export const claude = {
  ...clis.claude,
  // Without the rules that allow everything, so that only what was installed counts.
  loggedIn: (url) => ({ env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'scripted' } }),
  args: ['-p', '--permission-mode', 'acceptEdits'],
  approve: (home, root) => {
    const approved = { hasTrustDialogAccepted: true, enabledMcpjsonServers: ['constellation'] };
    write(home, { '.claude.json': JSON.stringify({ projects: { [root]: approved } }) });
  },
  call: (name, input) => ({ tool: `mcp__constellation__constellation_v1_${name}`, input }),
};

export const codex = {
  ...clis.codex,
  args: [
    ...['exec', '--sandbox', 'workspace-write', '--disable', 'plugins', '--disable', 'apps'],
    // Codex otherwise begins without a server that is slow to start, as one is on a busy machine.
    ...['-c', 'mcp_servers.broken.enabled=false', '-c', 'mcp_servers.constellation.required=true', '-'],
  ],
  approve: (home, root) => {
    const hooks = codexFingerprints(new Draft(locate(root))).map(
      ([place, hash]) => `[hooks.state."${place}"]\ntrusted_hash = "${hash}"\n`,
    );
    appendFileSync(
      join(home, '.codex/config.toml'),
      `[projects."${root}"]\ntrust_level = "trusted"\n${hooks.join('')}`,
    );
  },
  call: (name, input) => ({ namespace: 'mcp__constellation', tool: `constellation_v1_${name}`, input }),
};

export const gemini = {
  ...clis.gemini,
  loggedIn: (url) => {
    const { env, files } = clis.gemini.loggedIn(url);
    return { env, files: { '.gemini/settings.json': files['.gemini/settings.json'] } };
  },
  args: ['--model', 'flash', '--approval-mode', 'auto_edit', '--include-directories', '../app.worktrees'],
  approve: (home, root) => write(home, { '.gemini/trustedFolders.json': JSON.stringify({ [root]: 'TRUST_FOLDER' }) }),
  call: (name, input) => ({ tool: `mcp_constellation_constellation_v1_${name}`, input }),
};

export const opencode = {
  ...clis.opencode,
  loggedIn: (url) => ({ env: clis.opencode.loggedIn(url).env }),
  drive: driveOpenCode,
  call: (name, input) => ({ tool: `constellation_constellation_v1_${name}`, input }),
};

/** `opencode run` exits as soon as its session is idle, so this does what the terminal interface does: talks to a server. */
async function driveOpenCode(start, isOver) {
  const server = start(['serve', '--port', '0'], { reject: false });
  onTestFinished(() => void server.kill('SIGKILL'));
  const url = await printedUrl(server);
  const post = async (path, body) => {
    const headers = { 'content-type': 'application/json' };
    return (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  };
  const { id } = await post('/session', { title: 'Scripted' });
  await post(`/session/${id}/message`, { parts: [{ type: 'text', text: 'Begin.' }] });
  await expect.poll(isOver, { timeout: 60_000 }).toBe(true);
  await post('/instance/dispose', {});
}

export async function printedUrl(server) {
  for await (const [chunk] of on(server.stdout, 'data')) {
    const url = /http:[\w:/.]+/.exec(chunk)?.[0];
    if (url) return url;
  }
}

export function makeTalkingProject() {
  return makeProject({ settings: { channel: 'general' } });
}

/** A user of one CLI, with a scripted model, who has installed everything and approved what `doctor` named. */
export async function makeUser(project, cli, { flags = [], variables } = {}) {
  let script = () => ({ status: 400 });
  const model = await startScriptedModel(cli.protocol, (request) => script(request));
  const env = { ...makeMachine(cli, model.url), ...variables };
  symlinkSync(BIN, join(env.PATH, 'constellation'));
  const run = (program, args, options) =>
    execa(program, args, { cwd: project.root, env, extendEnv: false, timeout: 120_000, ...options });
  const board = async (...args) => JSON.parse((await run('constellation', [...args, '--json'])).stdout);

  const { next } = await board('install', 'mcp', 'hooks', 'skills', '--harness', cli.name, ...flags);
  expect(next.length > 0).toBe(Boolean(cli.approve));
  cli.approve?.(env.HOME, project.root);
  expect((await board('doctor')).checks.find(({ name }) => name === cli.name)).toMatchObject({ status: 'ok' });

  return {
    board,
    /** The model takes these turns in order, and then says "Done.". Returns the requests that it got. */
    async session(turns, more) {
      const requests = [];
      script = (request) => {
        const turn = turns[requests.push(request) - 1] ?? { text: 'Done.' };
        return typeof turn === 'function' ? turn(request) : turn;
      };
      const start = (args, options) => run(cli.name, args, { env: { ...env, ...more }, ...options });
      await (cli.drive?.(start, () => requests.length > turns.length) ?? start(cli.args, { input: 'Begin.' }));
      return requests;
    },
  };
}
