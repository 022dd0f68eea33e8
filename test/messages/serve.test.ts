import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withQuota } from '../../src/messages/serve/quota.ts';
import { write } from '../support/project.ts';
import { GITHUB_TOKEN, hook, overHttp, overStdio, repository, serve, texts } from './support.ts';

async function statusOf(url, headers, body = '{}') {
  const [response] = await once(request(url, { method: 'POST', headers, agent: false }).end(body), 'response');
  return response.resume().statusCode;
}

test('a token decides agent and workspace, is stored hashed, and stops working when revoked', async () => {
  const project = await repository();
  const [url, ann, bob, eve] = await Promise.all([
    serve(project, ['--allow-host', 'hub.test']),
    project.ok('token', 'issue', 'ann'),
    project.ok('token', 'issue', 'bob'),
    project.ok('token', 'issue', 'ann', '--workspace', 'other'),
  ]);
  const asAnn = await overHttp(url, ann.token);
  const asBob = await overHttp(url, bob.token, { versionNegotiation: { mode: 'auto' } });
  const elsewhere = await overHttp(url, eve.token);
  expect((await asAnn.client.listTools()).tools).toHaveLength(12);
  const { id } = await asAnn.call('send_message', { to: 'bob', text: `Is ${GITHUB_TOKEN} ours, or ${eve.token}?` });
  const waiting = asAnn.call('await_replies', { message_id: id });
  expect((await project.ok('inbox', 'bob')).items).toMatchObject([
    { from: 'ann', text: 'Is [redacted] ours, or [redacted]?' },
  ]);
  await asBob.call('send_message', { reply_to: id, text: 'Yes' });
  expect(texts((await waiting).replies)).toEqual(['Yes']);

  const bundle = await asAnn.call('share_context', { title: 'Ours', summary: 'Alone' });
  expect(await asAnn.refusal('share_context', { title: 'T', summary: 'S', files: ['src/math.js'] })).toMatch(
    /reads no files/,
  );
  expect(await asAnn.refusal('share_context', { title: 'T', summary: 'S', task: '1' })).toMatch(
    /reads no files or tasks/,
  );
  expect((await elsewhere.call('search_workspace', { query: 'ours' })).results).toEqual([]);
  expect(await elsewhere.refusal('fetch_context', bundle)).toMatch(/no bundle/);
  expect(await elsewhere.refusal('await_replies', { message_id: id })).toMatch(/no message/);
  expect(await elsewhere.refusal('send_message', { to: 'bob', text: 'Hello' })).toMatch(/Nobody called "bob"/);

  const question = await asBob.call('send_message', { channel: 'a', text: 'Anyone?' });
  const waits = Array.from({ length: 51 }, () => asBob.call('await_replies', { message_id: question.id }));
  await expect(Promise.race(waits)).rejects.toThrow(/50 calls open/);
  await asAnn.call('send_message', { reply_to: question.id, text: 'Here' });
  expect((await Promise.allSettled(waits)).filter(({ value }) => value?.replies.length === 1)).toHaveLength(50);

  const good = { authorization: `Bearer ${ann.token}` };
  const call = url.replace(/mcp$/, 'call');
  const heartbeat = JSON.stringify({ operation: 'heartbeat', kind: 'agent', input: {} });
  expect(await statusOf(call, { ...good, host: 'hub.test' }, heartbeat)).toBe(200);
  expect(await statusOf(call, good, 'not JSON')).toBe(400);
  expect(await statusOf(url, {})).toBe(401);
  expect(await statusOf(url, { authorization: 'Bearer wrong' })).toBe(401);
  expect(await statusOf(url, { ...good, host: 'other.test' })).toBe(403);
  expect(await statusOf(url, { ...good, origin: 'http://other.test' })).toBe(403);

  await asAnn.call('update_agent', { name: 'cy' });
  expect((await project.run(['token', 'issue', 'cy'])).stderr).toMatch(/token of ann has taken the name "cy"/);

  const tokens = join(project.root, '.git/constellation/messages/tokens');
  expect(
    readdirSync(tokens)
      .map((name) => name + readFileSync(join(tokens, name)))
      .join(),
  ).not.toContain(ann.token);
  await Promise.all([project.ok('token', 'revoke', 'ann'), project.ok('token', 'revoke', bob.id)]);
  expect(await project.ok('token', 'list')).toMatchObject([{ id: eve.id, workspace: 'other' }]);
  expect(await statusOf(url, good)).toBe(401);
  expect((await elsewhere.call('check_inbox')).unread).toBe(0);
  expect((await project.run(['serve', '--port', new URL(url).port])).stderr).toMatch(/Port \d+ is taken/);
});

test('mcp, hook and say use a server that has no repository, and files are read where the agent is', async () => {
  const project = await repository({ settings: { channel: 'general', copy: ['.env'] } });
  write(project.root, { '.env': 'DB_PASSWORD=plum-orchard-lantern\n' });
  const data = ['--data', join(project.home, 'hub')];
  const [url, ann, pat] = await Promise.all([
    serve(project, data, { cwd: project.home }),
    project.ok('token', 'issue', 'ann', ...data),
    project.ok('token', 'issue', 'pat', '--person', ...data),
  ]);
  const using = (token) => ({ env: { CONSTELLATION_SERVER: url, CONSTELLATION_TOKEN: token }, cwd: project.home });
  const agent = await overStdio(project, {
    agent: 'ignored',
    session: 's',
    args: ['--server', url],
    env: { CONSTELLATION_TOKEN: ann.token },
  });
  const { id } = await agent.call('share_context', {
    title: 'T',
    summary: 'plum-orchard-lantern',
    files: ['src/math.js'],
  });
  expect(await agent.call('fetch_context', { id })).toMatchObject({
    from: 'ann',
    summary: '[redacted]',
    files: [{ path: 'src/math.js', content: project.read('src/math.js') }],
  });
  expect(await agent.refusal('send_message', { channel: 'a', text: 'word '.repeat(2000) })).toMatch(/limit is 8000/);

  const say = (token) => project.run(['say', '--channel', 'general', `@ann mine is ${token}`], using(token));
  const [asPerson, asAgent, wrong, none, prying] = await Promise.all([
    ...[pat.token, ann.token, 'wrong', ''].map(say),
    project.run(['inbox', 'ann'], using(pat.token)),
  ]);
  expect(asPerson.exitCode).toBe(0);
  expect(asAgent.stderr).toMatch(/an agent's token/);
  expect(wrong.stderr).toMatch(/wrong or revoked/);
  expect(none.stderr).toMatch(/CONSTELLATION_TOKEN is not set/);
  expect(prying.stderr).toMatch(/only its own inbox/);
  const hooked = (event, token) => hook(project, event, { session_id: 's' }, [], using(token));
  const started = await hooked('session-start', ann.token);
  expect(started.json.hookSpecificOutput.additionalContext).toContain(
    'pat (a person) in #general: @ann mine is [redacted]',
  );
  expect(await hooked('stop', pat.token)).toMatchObject({
    exitCode: 0,
    stdout: '',
    stderr: expect.stringMatching(/person's token/),
  });
  expect((await hooked('stop', ann.token)).json.decision).toBe('block');
});

test('something that is not our server gives a clear error, and breaks no hook', async () => {
  const project = await repository();
  const standIn = createServer((_, response) => response.end('<html>')).listen(0, '127.0.0.1');
  onTestFinished(() => standIn.close());
  await once(standIn, 'listening');
  const env = { CONSTELLATION_SERVER: `http://127.0.0.1:${standIn.address().port}`, CONSTELLATION_TOKEN: 'some-token' };
  expect(await project.run(['channels'], { env })).toMatchObject({
    exitCode: 3,
    stderr: expect.stringMatching(/not JSON/),
  });
  expect(await hook(project, 'stop', { session_id: 's' }, [], { env })).toMatchObject({ exitCode: 0, stdout: '' });
});

test('a token gets so much text and so many calls a minute', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const link = withQuota(async () => 'answered', { openCalls: 0, characters: 0, minute: 0 });
  const send = (length) => link({}, 'send_message', { text: 'x'.repeat(length) });
  await send(4_998_000);
  await send(1);
  await expect(send(1)).rejects.toThrow(/limit of calls and text/);
  vi.advanceTimersByTime(60_000);
  expect(await send(1)).toBe('answered');
});

test('the direct clients of one token are sessions of their own, until they close or say goodbye', async () => {
  const project = await repository();
  const [url, { token }] = await Promise.all([serve(project), project.ok('token', 'issue', 'ann')]);
  const [closer, leaver, other] = await Promise.all([1, 2, 3].map(() => overHttp(url, token)));
  for (const [text, asker] of Object.entries({ closer, leaver })) {
    await asker.call('update_session', { doing: text });
    const { id } = await asker.call('send_message', { to: 'person', text: 'Which one?' });
    await project.ok('say', '--reply-to', String(id), text);
  }
  const inbox = async ({ call }) => texts((await call('check_inbox')).items);
  expect(await Promise.all([closer, leaver, other].map(inbox))).toEqual([['closer'], ['leaver'], []]);
  expect((await other.call('list_agents')).agents[0].sessions).toHaveLength(2);
  await closer.client.close();
  await leaver.client.transport.terminateSession();
  await expect.poll(() => inbox(other), { timeout: 10_000 }).toEqual(['closer', 'leaver']);
});
