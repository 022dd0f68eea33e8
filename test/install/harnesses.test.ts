import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, git, makeProject, Project, tempFolder, write } from '../support/project.ts';

const ALL = ['mcp', 'hooks', 'skills'];
const CLAUDE = '.claude/settings.json';
const harnesses = (...names) => names.flatMap((name) => ['--harness', name]);
const status = (project) => project.git('status', '--porcelain', '-uall');
const json = (project, file) => JSON.parse(project.read(file));

/** Its user has a home of their own, and `constellation` on the PATH. */
async function prepare(files = {}) {
  const home = tempFolder();
  symlinkSync(BIN, join(home, 'constellation'));
  const env = {
    HOME: home,
    PATH: home + delimiter + process.env.PATH,
    ...{ CLAUDE_CONFIG_DIR: undefined, CODEX_HOME: undefined, GEMINI_CLI_HOME: undefined },
  };
  return makeProject({ files, env, init: false });
}

test('it takes Claude Code, or else the harnesses that the project has settings for, and says so', async () => {
  const project = await prepare();
  expect((await project.run(['install', 'mcp'])).stdout).toMatch(/^Claude Code in .*no settings for any harness/);
  expect(project.read('.mcp.json')).toBe(
    '{\n  "mcpServers": {\n    "constellation": {\n      "command": "constellation",\n      "args": ["mcp"]\n    }\n  }\n}\n',
  );
  await project.ok('uninstall', 'mcp');
  project.commit({ '.codex/config.toml': '', 'opencode.jsonc': '// Mine\n{}\n' });
  expect(await project.ok('install', 'MCP')).toMatchObject({ harnesses: ['codex', 'opencode'] });
  expect(status(project)).toBe('M .codex/config.toml\n M opencode.jsonc');
  expect(readdirSync(project.env.HOME)).toEqual(['constellation']);
});

test("the command is the project's dependency, or paths with a warning, where the name would not find us", async () => {
  const project = await prepare();
  project.env.PATH = process.env.PATH;
  expect((await project.ok('install', ...ALL)).next).toContainEqual(expect.stringContaining('paths of this machine'));
  expect(json(project, '.mcp.json').mcpServers.constellation).toEqual({
    command: process.execPath,
    args: [BIN, 'mcp'],
  });
  expect(project.read('.claude/skills/constellation/SKILL.md')).toContain(BIN);

  mkdirSync(join(project.root, 'node_modules/.bin'), { recursive: true });
  symlinkSync(BIN, join(project.root, 'node_modules/.bin/constellation'));
  await project.ok('install', 'hooks');
  expect(json(project, CLAUDE).hooks.Stop).toMatchObject([
    { hooks: [{ command: 'npx --no-install constellation hook stop --harness claude' }] },
  ]);
});

test('the agent and the server reach tools and hooks alike, stay until changed, and the token is never written', async () => {
  const project = await prepare();
  project.env.CONSTELLATION_TOKEN = 'not-for-files';
  const gemini = (...args) => project.ok('install', ...args, ...harnesses('gemini'));
  await gemini('mcp', '--agent', 'Ada', '--server', 'https://talk.example.invalid/mcp');
  await gemini('hooks');
  const { mcpServers, hooks } = json(project, '.gemini/settings.json');
  const flags = '--agent ada --server https://talk.example.invalid/mcp';
  expect(mcpServers.constellation.args.join(' ')).toBe(`mcp ${flags}`);
  expect(mcpServers.constellation.env).toEqual({ CONSTELLATION_TOKEN: '$CONSTELLATION_TOKEN' });
  expect(project.read('.gemini/settings.json')).not.toContain('not-for-files');
  expect(hooks.AfterAgent[0].hooks[0].command).toBe(`constellation hook stop --harness gemini ${flags}`);

  expect((await gemini('mcp', '--server', '')).next).toContainEqual(expect.stringContaining('differ in'));
  expect(json(project, '.gemini/settings.json').mcpServers.constellation.args).toEqual(['mcp', '--agent', 'ada']);
});

test('an update changes the command, and keeps what the user has made of our entries', async () => {
  const project = await prepare();
  const install = (agent) => project.ok('install', 'mcp', 'hooks', '--agent', agent, ...harnesses('codex'));
  await install('ada');
  const [config, hooks] = ['.codex/config.toml', '.codex/hooks.json'];
  const edited = {
    [config]: `${project.read(config).replace('env_vars = [', '$&"HTTPS_PROXY", ').replace('"approve"', '"prompt" # Mine')}
[mcp_servers.constellation.env]\nA = "b"\n`,
    [hooks]: project.read(hooks).replace(/"SessionStart": \[\s*\{/, '$& "matcher": "startup",'),
  };
  write(project.root, edited);
  await install('grace');
  for (const [file, text] of Object.entries(edited)) expect(project.read(file)).toBe(text.replaceAll('ada', 'grace'));
});

test("after the user's edits, and in a clone of another name, uninstall removes only ours", async () => {
  const permissions = { allow: ['mcp__constellation'], additionalDirectories: ['../docs.worktrees'] };
  const project = await prepare({ [CLAUDE]: JSON.stringify({ permissions, hooks: { SessionEnd: [] } }) });
  await project.ok('install', ...ALL);
  const edited = json(project, CLAUDE);
  const mine = { type: 'command', command: 'constellation hook stop && notify' };
  edited.hooks.Stop[0].hooks.push(mine);
  edited.hooks.SessionStart[0].matcher = 'startup';
  project.commit({ [CLAUDE]: JSON.stringify(edited, null, 4) });
  git(project.home, 'clone', project.root, 'other');
  const clone = new Project(project.home, 'other', project.env);

  await project.ok('uninstall', ...ALL);
  expect(json(project, CLAUDE)).toEqual({ permissions, hooks: { SessionEnd: [], Stop: [{ hooks: [mine] }] } });
  await clone.ok('uninstall', ...ALL);
  expect(json(clone, CLAUDE)).toEqual({
    permissions: { additionalDirectories: ['../docs.worktrees'] },
    hooks: { Stop: [{ hooks: [mine] }] },
  });
  expect(readdirSync(join(clone.root, '.claude'))).toEqual(['settings.json']);
  expect(existsSync(join(clone.root, '.mcp.json'))).toBe(false);
});

test('skills come with links that work, stay while a harness uses them, and follow the worktree folder', async () => {
  const project = await prepare();
  await project.ok('install', 'skills', ...harnesses('codex', 'gemini'));
  expect(readdirSync(project.home)).toEqual(['app', 'app.worktrees']);
  const files = readdirSync(join(project.root, '.agents/skills')).map((name) => `.agents/skills/${name}/SKILL.md`);
  const links = files.flatMap((file) =>
    [...project.read(file).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, to]) => join(project.root, dirname(file), to)),
  );
  expect([files.length, links.length > 1, links.filter((link) => !existsSync(link))]).toEqual([3, true, []]);

  await project.ok('uninstall', 'skills', ...harnesses('gemini'));
  write(project.root, {
    'constellation.json': '{"worktrees": "../trees"}',
    [files[0]]: `${project.read(files[0])}Mine.`,
  });
  expect(await project.run(['install', 'skills'])).toMatchObject({ exitCode: 3 });
  await project.ok('install', 'skills', '--force');
  expect(project.read('.codex/config.toml')).toBe('[sandbox_workspace_write]\nwritable_roots = ["../../trees"]\n');
  await project.ok('uninstall', 'skills');
  expect(status(project)).toBe('M constellation.json');
  expect(readdirSync(project.home)).toEqual(['app']);
});

test('links and modes survive, and a link out of the checkout needs --force', async () => {
  const project = await prepare({ 'shared/mcp.json': '{}' });
  const link = (target, name) => symlinkSync(target, join(project.root, name));
  chmodSync(join(project.root, 'shared/mcp.json'), 0o600);
  mkdirSync(join(project.root, '.claude'));
  link('shared/mcp.json', '.mcp.json');
  link('../.agents/skills', '.claude/skills');
  link(project.env.HOME, '.cursor');
  project.commit({});

  await project.ok('install', ...ALL, ...harnesses('claude', 'codex'));
  expect(lstatSync(join(project.root, '.mcp.json')).isSymbolicLink()).toBe(true);
  expect(statSync(join(project.root, 'shared/mcp.json')).mode & 0o777).toBe(0o600);
  expect(project.read('shared/mcp.json')).toContain('constellation');
  await project.ok('uninstall', ...ALL, ...harnesses('claude'));
  expect(existsSync(join(project.root, '.agents/skills/constellation/SKILL.md'))).toBe(true);
  await project.ok('uninstall', ...ALL);
  expect(status(project)).toBe('');

  expect(await project.run(['install', 'mcp'])).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('leads out'),
  });
  await project.ok('install', 'mcp', '--force');
  expect(readdirSync(project.env.HOME)).toContain('mcp.json');
});

test('what cannot be edited is named with its place, and no file changes', async () => {
  const project = await prepare();
  for (const [file, content, cause, exitCode = 2] of [
    [CLAUDE, '{\n  "a": 1\n  "b": 2\n}', 'line 3, column 3: comma expected'],
    [CLAUDE, '{"hooks": {"Stop": null}}', '"hooks.Stop" is not a list'],
    [CLAUDE, Buffer.from('\uFEFF{}', 'utf16le'), 'not saved as UTF-8'],
    ['.codex/config.toml', 'a = 1\nb = = 2\n', 'line 2, column 5'],
    ['.codex', '', 'is not a folder'],
    ['.mcp.json', '{"mcpServers": {"constellation": {"command": "stars"}}}', 'did not write', 3],
  ]) {
    write(project.root, { [file]: content });
    const refusal = await project.run(['install', ...ALL, ...harnesses('gemini', 'claude', 'codex')]);
    expect(refusal).toMatchObject({ exitCode, stderr: expect.stringContaining(cause) });
    expect(status(project)).toBe(`?? ${file}`);
    rmSync(join(project.root, file.split('/')[0]), { recursive: true });
  }
});

test('bad usage is named, and writes nothing', async () => {
  const project = await prepare();
  for (const [args, cause, env] of [
    [['mcp', '--harness', 'vim'], 'is not a harness'],
    [['mcp', '--agent', 'a; b'], 'cannot be a name'],
    [['mcp', '--agent', 'Person'], 'No agent can be called'],
    [['hooks', '--server', 'https://me:word@example.invalid'], 'no credentials'],
    [['skills', '--agent', 'ada'], 'does not apply'],
    [['mcp', 'ci'], 'by itself'],
    [['mcp'], 'your home folder', { HOME: project.root }],
  ]) {
    const refusal = await project.run(['install', ...args], { env });
    expect(refusal).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  }
  expect(status(project)).toBe('');
});

test('doctor says what is installed, what is out of date, and what is still to be approved', async () => {
  const project = await prepare();
  await project.ok('init');
  const finding = async () => (await project.ok('doctor')).checks.find(({ name }) => name === 'claude');
  await project.ok('install', 'mcp', 'hooks');
  const installed = project.read(CLAUDE);
  write(project.root, { [CLAUDE]: installed.replace('constellation hook', '/gone/board.cjs hook') });
  expect(await finding()).toMatchObject({
    status: 'warning',
    detail: 'installed: mcp, hooks (out of date or edited)',
    hint: expect.stringMatching(/install hooks --harness claude.*trust the folder.*Accept the server/),
  });

  await project.ok('install', 'hooks');
  expect(project.read(CLAUDE)).toBe(installed);
  const approved = { hasTrustDialogAccepted: true, enabledMcpjsonServers: ['constellation'] };
  write(project.env.HOME, { '.claude.json': JSON.stringify({ projects: { [project.root]: approved } }) });
  expect(await finding()).toEqual({ name: 'claude', status: 'ok', detail: 'installed: mcp, hooks' });
});
