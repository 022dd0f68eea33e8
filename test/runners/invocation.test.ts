import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { MODELS } from '../../src/core/vocabulary.ts';
import { chooseRunner } from '../../src/runners/choose.ts';
import { InputError } from '../../src/system/errors.ts';
import { write } from '../support/project.ts';
import { makeLaunch, useEmptyHome } from './support.ts';

useEmptyHome();

const invoke = (name, launch, settings = {}) => chooseRunner(name, { [name]: settings }).invocation(launch);
const valueAfter = ({ command }, flag) => command[command.indexOf(flag) + 1];

test.each(['nobody', 'constructor', 'halfway'])(
  'the unknown runner %s is an error that lists the known ones',
  (name) => {
    const choose = () => chooseRunner(name, { mine: { command: ['agent'] }, halfway: { args: ['-x'] } });
    expect(choose).toThrow(InputError);
    expect(choose).toThrow(
      expect.objectContaining({ hint: expect.stringContaining('claude, codex, gemini, opencode, mine, or') }),
    );
  },
);

test('a command runner is its command and arguments', () => {
  expect(invoke('mine', makeLaunch(), { command: ['node', 'agent.js'], args: ['-v'] }).command).toEqual([
    'node',
    'agent.js',
    '-v',
  ]);
});

test.each(['claude', 'codex', 'gemini', 'opencode'])(
  '%s takes its command, model and arguments from the settings',
  (name) => {
    const settings = { command: ['npx', 'cli'], models: { deep: 'big' }, args: ['--extra'] };
    const invocation = invoke(name, makeLaunch({ model: 'deep' }), settings);
    expect(invocation.command.slice(0, 2)).toEqual(['npx', 'cli']);
    expect(valueAfter(invocation, '--model')).toBe('big');
    expect(invocation.command).toContain('--extra');
    expect(invoke(name, makeLaunch(), settings).command).not.toContain('big');
  },
);

test.each(['claude', 'codex', 'gemini'])('%s is started differently for each profile', (name) => {
  const launch = makeLaunch();
  expect(new Set(MODELS.map((model) => JSON.stringify(invoke(name, { ...launch, model })))).size).toBe(3);
});

describe('claude', () => {
  const settingsOf = (invocation) => JSON.parse(valueAfter(invocation, '--settings'));

  test('a reader has no tool that edits, and no command of its own', () => {
    const launch = makeLaunch({ writes: false });
    const invocation = invoke('claude', launch);
    expect(valueAfter(invocation, '--tools')).toBe('Read,Grep,Glob,Bash');
    expect(settingsOf(invocation).permissions.allow).toEqual([`Read(/${launch.readable[0]}/**)`]);
  });

  test("a writer's rules keep commas and escape brackets, and the budget is passed on", () => {
    const invocation = invoke('claude', makeLaunch({ commands: ['node -p "f(1,2)"'], usd: 1.234 }));
    expect(settingsOf(invocation).permissions.allow).toContain('Bash(node -p "f\\(1,2\\)" *)');
    expect(valueAfter(invocation, '--max-budget-usd')).toBe('1.23');
  });

  test("the user's login and deny rules are kept, with no key among the arguments, and the rest is dropped", () => {
    const permissions = { allow: ['Bash'], deny: ['Read(.env)'], defaultMode: 'bypassPermissions' };
    const settings = { env: { ANTHROPIC_API_KEY: 'made-up' }, apiKeyHelper: 'get-key', hooks: {}, permissions };
    write(process.env.HOME, { '.claude/settings.json': JSON.stringify(settings) });
    const invocation = invoke('claude', makeLaunch({ writes: false, readable: [] }));
    expect(settingsOf(invocation)).toEqual({
      apiKeyHelper: 'get-key',
      permissions: { allow: [], deny: ['Read(.env)'] },
    });
    expect(invocation.env.ANTHROPIC_API_KEY).toBe('made-up');
  });
});

describe('codex', () => {
  test('a reader is in the read-only sandbox', () => {
    expect(valueAfter(invoke('codex', makeLaunch({ writes: false })), '--sandbox')).toBe('read-only');
  });

  test("a writer may write what verify does, its worktree's git folder included", () => {
    const launch = makeLaunch();
    write(launch.cwd, { '.git': 'gitdir: /repo/.git/worktrees/one\n' });
    const roots = [launch.scratch, ...launch.writtenByVerify, '/repo/.git/worktrees/one'];
    expect(invoke('codex', launch).command).toContain(
      `sandbox_workspace_write.writable_roots=${JSON.stringify(roots)}`,
    );
  });
});

describe('gemini', () => {
  test.each([true, false])('the policy allows edits and the set-up only if the role writes: %s', (writes) => {
    const launch = makeLaunch({ writes });
    const policy = readFileSync(join(launch.cwd, valueAfter(invoke('gemini', launch), '--policy')), 'utf8');
    const allowed = policy
      .split('[[rule]]')
      .filter((rule) => rule.includes('"allow"'))
      .join('');
    expect(allowed).toContain('"git diff"');
    expect([allowed.includes('"write_file"'), allowed.includes('"npm run build"')]).toEqual([writes, writes]);
  });

  test('no path that it would split at a comma is passed', () => {
    expect(invoke('gemini', makeLaunch({ readable: ['/a,b/records'] })).command.join(' ')).not.toContain(',');
  });
});

describe('opencode', () => {
  const configOf = (launch) => JSON.parse(invoke('opencode', launch).env.OPENCODE_CONFIG_CONTENT);

  test('a reader can neither edit nor run the set-up', () => {
    const { permission } = configOf(makeLaunch({ writes: false })).agent.constellation;
    expect(permission).toMatchObject({ '*': 'deny', edit: 'deny', bash: { 'git diff *': 'allow' } });
    expect(Object.keys(permission.bash)).not.toContain('npm ci *');
  });

  test("a writer edits its worktree and scratch folder, and the user's configuration is kept", () => {
    vi.stubEnv('OPENCODE_CONFIG_CONTENT', JSON.stringify({ model: 'own/model', agent: { own: {} } }));
    const { model, agent } = configOf(makeLaunch());
    expect(agent.constellation.permission.edit).toEqual({ '*': 'allow', '../*': 'deny', '../scratch/*': 'allow' });
    expect([model, agent.own]).toEqual(['own/model', {}]);
  });
});
