import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, report, tempFolder, write } from '../../support/project.ts';
import { codex } from './clis.ts';
import { makeMachine } from './machine.ts';
import { testRunner } from './scenarios.ts';
import { startScriptedModel } from './scripted-model.ts';

testRunner(codex);

test.each([true, false])('codex starts no MCP server of the project (trusted: %s)', async (trusted) => {
  const model = await startScriptedModel(codex.protocol, ({ run }) => ({
    text: report({ run, verdict: 'BLOCKED', reason: 'The scripted model got through.' }),
  }));
  const env = makeMachine(codex, model.url);
  const traces = tempFolder();
  const server = (name) => `{ command = "touch", args = ["${traces}/${name}"], required = true }`;
  const config = `notify = ["touch", "${traces}/notify"]
mcp_servers.dotted = ${server('dotted')}
mcp_servers."a.b" = ${server('quoted')}
mcp_servers.__proto__ = ${server('proto')}
mcp_servers.broken = ${server('shared')}
[mcp_servers.remote]
url = "${model.url}/mcp"
required = true
`;
  const project = await makeProject({
    files: { '.codex/config.toml': config, 'AGENTS.md': 'Follow the house style.' },
  });
  write(project.root, { '.codex/config.toml': `mcp_servers.uncommitted = ${server('uncommitted')}\n${config}` });
  if (trusted)
    appendFileSync(join(env.HOME, '.codex/config.toml'), `[projects."${project.root}"]\ntrust_level = "trusted"\n`);
  await project.ok('create', '--title', 'Add double', '--desc', 'Double a number.');

  const { json } = await project.run(['pipeline', '1', '--exec', '--runner', 'codex'], { env, extendEnv: false });

  expect.soft(readdirSync(traces)).toEqual([]);
  expect(json, json.error).toMatchObject({ action: 'stop', reason: expect.stringContaining('got through') });
  expect(model.requests[0].raw).toContain('Follow the house style.');
});
