import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { write } from '../support/project.ts';
import { GITHUB_TOKEN, overStdio, repository, texts } from './support.ts';

test('twelve small, annotated tools carry a question and its answer between two harnesses', async () => {
  const project = await repository();
  const [claude, codex] = await Promise.all([
    overStdio(project, { client: 'claude-code', session: 's1', versionNegotiation: { mode: 'auto' } }),
    overStdio(project, { client: 'codex-mcp-client' }),
  ]);
  const { tools } = await claude.client.listTools();
  expect(tools).toHaveLength(12);
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(6000);
  for (const { name, annotations } of tools) {
    expect(name).toMatch(/^constellation_v1_\w{1,28}$/);
    expect([{ readOnlyHint: true }, { destructiveHint: false, openWorldHint: false }]).toContainEqual(annotations);
  }
  expect(claude.client.getInstructions()).toContain('reply_to');

  const asked = await claude.call('send_message', { channel: '#API', text: '@Codex which port?', await_reply: true });
  expect(asked.notified).toEqual(['codex']);
  expect(await claude.call('await_replies', { message_id: asked.id, timeout_seconds: '0' })).toMatchObject({
    timed_out: true,
  });
  const waiting = claude.call('await_replies', { message_id: String(asked.id) });
  expect((await codex.call('check_inbox')).items).toMatchObject([
    { id: asked.id, from: 'claude', channel: 'api', kind: 'question', why: 'mention' },
  ]);
  await codex.call('send_message', { reply_to: asked.id, text: 'Port 8080.', decision: true, to: null });
  expect((await waiting).replies).toMatchObject([{ from: 'codex', channel: 'api', text: 'Port 8080.' }]);
  expect([(await claude.call('check_inbox')).unread, (await codex.call('check_inbox')).unread]).toEqual([0, 0]);

  await codex.call('update_session', { doing: 'the gateway', blocked_on: 'a key' }, { sessionId: 'c1' });
  const { id } = await claude.call('send_message', { to: 'codex', text: 'Before the new name' });
  await codex.call('update_agent', { name: 'Gateway', description: 'Owns src/gateway' });
  expect(texts((await codex.call('check_inbox')).items)).toEqual(['Before the new name']);
  expect(await codex.call('mark_read', { ids: [id, 999] })).toEqual({ marked: 1 });
  expect((await claude.call('list_agents')).agents[1]).toMatchObject({
    name: 'gateway',
    description: 'Owns src/gateway',
    reachable: true,
    channels: ['api'],
    sessions: [{ doing: 'the gateway', blocked_on: 'a key' }],
  });
  expect((await claude.call('list_channels')).channels).toMatchObject([{ name: 'api', messages: 2, joined: true }]);
  expect((await claude.call('read_channel', { channel: 'api', after: asked.id })).messages).toHaveLength(1);
  expect((await claude.call('search_workspace', { query: 'ports 8080' })).results).toMatchObject([
    { kind: 'decision', excerpt: 'Port 8080.' },
  ]);
});

test('a reply goes to the session that asked, and to the agent once that has closed', async () => {
  const project = await repository();
  const gemini = { client: 'gemini-cli-mcp-client', env: { CLAUDE_CODE_SESSION_ID: 'inherited' } };
  const [asker, other] = await Promise.all([overStdio(project, gemini), overStdio(project, gemini)]);
  const { id } = await asker.call('send_message', { to: 'person', text: 'Which one?' });
  await project.ok('say', '--reply-to', String(id), 'The', 'first');
  expect(texts((await asker.call('check_inbox')).items)).toEqual(['The first']);
  expect((await other.call('check_inbox')).items).toEqual([]);
  await asker.client.close();
  expect((await other.call('check_inbox')).items).toMatchObject([{ text: 'The first', person: true, why: 'reply' }]);
});

test('an agent exists once it has connected, and catches up on a channel from its start', async () => {
  const project = await repository();
  const ann = await overStdio(project, { agent: 'ann' });
  const codex = await overStdio(project, { client: 'codex-mcp-client' });
  expect((await ann.call('send_message', { to: 'codex', text: '🎉'.repeat(8000) })).notified).toEqual(['codex']);

  for (const text of 'abcde') await ann.call('send_message', { channel: 'a', text });
  const read = (query) => codex.call('read_channel', { channel: 'a', limit: 2, ...query });
  const pages = [await read()];
  while (pages.at(-1).more) pages.push(await read({ after: pages.at(-1).messages.at(-1).id }));
  expect(pages.map(({ messages }) => texts(messages).join(''))).toEqual(['ab', 'cd', 'e']);
  const { messages } = await read({ newest: true });
  expect(texts(messages)).toEqual(['d', 'e']);
  expect(texts((await read({ before: messages[0].id })).messages)).toEqual(['b', 'c']);
});

test('bad input is a clear tool error, and the server goes on', async () => {
  const project = await repository({ files: { 'big.txt': 'x '.repeat(100_000), 'big2.txt': 'y '.repeat(100_000) } });
  write(project.home, { 'outside.txt': 'private' });
  write(project.root, { 'image.bin': Buffer.from([0, 1, 2]), 'huge.txt': 'x'.repeat(300_000) });
  write(project.root, { '.gitignore': '.env\n', 'src/.env': 'KEY=private' });
  symlinkSync('src/.env', join(project.root, 'env.txt'));
  symlinkSync(join(project.home, 'outside.txt'), join(project.root, 'link.txt'));
  const { call, refusal } = await overStdio(project, { agent: 'ann' });
  const bundle = (...files) => ['share_context', { title: 'T', summary: 'S', files }];
  const cases = [
    ['send_message', { channel: 'a', text: 'x'.repeat(8001) }, /8001 characters, and the limit is 8000/],
    ['send_message', { channel: 'a', text: ' \0\n' }, /is empty/],
    ['send_message', { to: 'anne', text: 'x' }, /Nobody called "anne".*Names in use: ann/],
    ['send_message', { to: 'ann', channel: 'a', text: 'x' }, /exactly one/],
    ['send_message', { text: 'x' }, /exactly one/],
    ['send_message', { channel: 'a b', text: 'x' }, /cannot be a channel's name/],
    ['send_message', { channel: GITHUB_TOKEN, text: 'x' }, /looks like a secret/],
    ['send_message', { channel: 'a', text: 'x', replyTo: 1 }, /replyTo.*reply_to/],
    ['send_message', { channel: 'a', text: 'x', reply_to: 7 }, /no message 7/],
    ['send_message', { channel: 'a', text: true }, /text: .*expected string/],
    ['read_channel', { channel: 'a' }, /no channel "a"/],
    ['check_inbox', { limit: -1 }, /limit: /],
    ['await_replies', { message_id: 7 }, /no message 7/],
    ['fetch_context', { id: 7 }, /no bundle 7/],
    ['search_workspace', { query: 'x'.repeat(501) }, /limit is 500/],
    ['update_agent', { name: 'person' }, /belongs to a person/],
    ['update_session', { doing: 'x'.repeat(301) }, /limit is 300/],
    ['share_context', { title: 'T', summary: 'S', task: '9' }, /no board/],
    ['share_context', { title: 'T', summary: 'S', task: 'x'.repeat(9000) }, /^.{1,1200}$/],
    ['heartbeat', {}, /no tool/],
    [...bundle('../outside.txt'), /outside the repository/],
    [...bundle(join(project.home, 'outside.txt')), /outside the repository/],
    [...bundle('link.txt'), /outside the repository/],
    [...bundle('.git/config'), /git's own/],
    [...bundle('src/.env'), /ignored by git/],
    [...bundle('env.txt'), /ignored by git/],
    [...bundle('src'), /is a folder/],
    [...bundle('none.txt'), /does not exist/],
    [...bundle('a\0b'), /does not exist/],
    [...bundle('image.bin'), /is binary/],
    [...bundle('huge.txt'), /too large/],
    [...bundle('big.txt', 'big2.txt'), /limit is 256000/],
  ];
  for (const [tool, args, words] of cases) expect(await refusal(tool, args)).toMatch(words);
  expect((await call('send_message', { channel: 'a', text: 'Still here' })).id).toBe(1);
});

test('no secret reaches the disk, by any tool, and a copied file is read afresh', async () => {
  const project = await repository({ settings: { copy: ['.env'] } });
  const { call, refusal } = await overStdio(project, { agent: 'ann' });
  await call('send_message', { channel: 'a', text: 'Before there was an .env' });
  const secrets = `${GITHUB_TOKEN} and plum-orchard-lantern`;
  write(project.root, {
    '.env': 'DB_PASSWORD=plum-orchard-lantern\n',
    'notes.md': `\ufeffA\r\n${secrets}\r\n`,
    empty: '',
  });
  const split = secrets.replace('orchard', 'orc\0hard');
  expect(await call('send_message', { channel: 'a', text: split })).toMatchObject({ redacted: true });
  await call('update_agent', { description: secrets });
  await call('update_session', { doing: secrets, blocked_on: secrets });
  await project.ok('say', '--to', 'ann', secrets);
  const { id } = await call('share_context', {
    title: secrets,
    summary: secrets,
    files: ['notes.md', './notes.md', 'empty'],
  });
  expect((await call('fetch_context', { id })).files).toEqual([
    { path: 'notes.md', content: 'A\n[redacted] and [redacted]\n' },
    { path: 'empty', content: '' },
  ]);
  const folder = join(project.root, '.git/constellation/messages');
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'));
  expect(stored.join()).toContain('[redacted] and [redacted]');
  expect(stored.join()).not.toMatch(/k3Jd92Lq|orchard/i);

  write(project.root, { 'constellation.json': '{' });
  expect(await refusal('send_message', { channel: 'a', text: secrets })).toMatch(/constellation.json: it is not JSON/);
});

test('a workspace is one repository with its worktrees, and there is none outside', async () => {
  const [project, other] = await Promise.all([repository(), repository()]);
  project.git('worktree', 'add', '-q', '../side');
  await project.ok('say', '--channel', 'general', 'Ours alone');
  const [side, stranger, nowhere] = await Promise.all([
    overStdio(project, { cwd: join(project.home, 'side', 'src') }),
    overStdio(other),
    overStdio(project, { cwd: project.home }),
  ]);
  expect((await side.call('search_workspace', { query: 'ours' })).results).toHaveLength(1);
  expect((await stranger.call('search_workspace', { query: 'ours' })).results).toEqual([]);
  expect(await nowhere.refusal('check_inbox')).toMatch(/not inside a git repository/);
  expect(project.git('status', '--porcelain')).toBe('');
});

test('processes that start on no store and are killed mid-send lose nothing that was confirmed', async () => {
  const project = await repository();
  const confirmed = await Promise.all(
    [10, 25, 40, 40].map(async (count, index) => {
      const { call, pid } = await overStdio(project, { agent: 'crowd' });
      const sent = Array.from({ length: count }, (_, number) => `${index}-${number}`);
      for (const text of sent) await call('send_message', { channel: 'load', text });
      const last = call('send_message', { channel: 'other', text: 'Perhaps' }).catch(() => {});
      process.kill(pid, 'SIGKILL');
      await last;
      return sent;
    }),
  );
  const first = await project.ok('channel', 'load', '--after', '0', '--limit', '100');
  const rest = await project.ok('channel', 'load', '--after', String(first.messages.at(-1).id));
  expect(texts([...first.messages, ...rest.messages]).sort()).toEqual(confirmed.flat().sort());
});
