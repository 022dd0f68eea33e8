import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { makeProject, write } from '../support/project.ts';
import { deliverHostileTask, HOSTILE, SECRET, seed, serve, TAG, WITH_SECRET } from './served.ts';

const STOPPED = { state: 'planned', stop: { reason: 'Which one?', asks: 'your answer' } };

/** Unlike fetch, this can send any Host. */
async function rawGet(url, path, headers = {}) {
  const [response] = await once(get(url.origin + path, { headers }), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test('it listens on loopback, and gives nothing without the token or to another site', async () => {
  const project = await makeProject();
  seed(project, [{ title: 'Private plan' }, { state: 'human-test' }]);
  const { url, token, api } = await serve(project);
  expect(url.hostname).toBe('127.0.0.1');
  for (const path of ['/', '/api/board', '/api/tasks/1', '/api/events', '/api/channels', '/%61pi/board']) {
    const refusals = await Promise.all([
      rawGet(url, path),
      rawGet(url, `${path}?token=${token.slice(1)}`),
      rawGet(url, `${path}?token=${token}`, { host: 'rebound.example.invalid' }),
      rawGet(url, `${path}?token=${token}`, { origin: 'http://127.0.0.1:1' }),
    ]);
    expect(refusals.map(({ status }) => status)).toEqual([401, 401, 403, 403]);
    expect(JSON.stringify(refusals)).not.toContain('Private plan');
  }
  expect((await fetch(`${url.origin}/api/tasks/2/approve`, { method: 'POST' })).status).toBe(401);
  expect((await api('/tasks/2')).card.state).toBe('human-test');

  const page = await rawGet(url, `/${url.search}`);
  expect(page.headers).toMatchObject({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  expect((await rawGet(url, `/page.js${url.search}`)).headers['content-type']).toContain('javascript');
  expect(await project.run(['ui', '--port', url.port])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('is taken'),
  });
});

test('a large board comes in parts, is searched on the server, and announces each change', async () => {
  const project = await makeProject();
  seed(project, [{ state: 'human-test' }, STOPPED, { description: 'A Needle' }, ...Array(200).fill({})]);
  const { url, api } = await serve(project);
  const board = await api('/board');
  expect(board.columns[0]).toMatchObject({ state: 'todo', total: 201, entries: { length: 8 } });
  expect(board.needsYou.entries.map(({ id }) => id)).toEqual(['TASK-002', 'TASK-001']);
  expect(await api('/board?search=needle')).toMatchObject({ total: 203, matching: 1 });
  expect(await api('/board/todo?page=99')).toMatchObject({ page: 5, pages: 5, entries: [{ id: 'TASK-003' }] });

  const events = (await fetch(`${url.origin}/api/events${url.search}`)).body.getReader();
  await events.read();
  await project.ok('create', '--title', 'From the terminal');
  expect(Buffer.from((await events.read()).value).toString()).toContain('data: changed');
  expect((await api('/board')).columns[0].entries[0].title).toBe('From the terminal');
  await events.cancel();
  await project.ok('edit', '5', '--title', 'Task V');
  expect((await api('/tasks/5')).card.title).toBe('Task V');

  write(project.root, { 'board.json': '{' });
  expect((await api('/board')).hint).toContain('doctor --restore');
  await project.ok('doctor', '--restore');
  expect((await api('/board')).total).toBe(204);
});

test('a task is served with its proof, history and diff, redacted and with hostile text inert', async () => {
  const project = await makeProject(WITH_SECRET);
  await deliverHostileTask(project, { 'long.txt': 'line\n'.repeat(5000), 'picture.bin': '\0\x01' });
  const { api } = await serve(project);
  const answers = await Promise.all(['', '/changes', '/runs/r6/report'].map((path) => api(`/tasks/1${path}`)));
  const [task, changes, report] = answers;
  expect(JSON.stringify([...answers, await api('/board')])).not.toMatch(
    new RegExp(`${SECRET}|[^\\\\]\\\\u001b|\u202e`),
  );
  expect(task.card.title).toContain(TAG);
  expect(task.criteria.entries).toMatchObject([{ status: 'proved', tests: { total: 1 } }]);
  expect(task.runs.entries[4]).toMatchObject({ agent: 'rigel', retry: 2, escalatedFrom: 'default' });
  expect(task.totals).toMatchObject({ retries: 2, costUsd: 0.42 });

  for (const { html } of [task.description, report.text]) {
    expect(html).not.toMatch(/<img|<script|style=/);
    for (const [, link] of html.matchAll(/href="([^"]*)"/g)) expect(link).toMatch(/^https:\/\/example\.invalid\//);
    expect(html).toContain('>docs</a>');
  }
  const files = Object.fromEntries(changes.entries.map((file) => [file.path, file]));
  expect(files['<b>notes.txt'].patch).toMatch(/<U\+001B>\[31m red<U\+202E>$/);
  expect(files['long.txt'].lacks).toBe('rest');
  expect(files['long.txt'].patch.split('\n')).toHaveLength(1000);
  expect(files['picture.bin'].lacks).toBe('binary');
  expect((await api('/tasks/1/runs/..%2F..%2Fboard/report')).status).toBe(400);

  expect(await api('/tasks/1/approve', {})).toEqual({ id: 'TASK-001', state: 'done' });
  expect(project.git('worktree', 'list')).not.toContain('TASK-001');
  expect(await api('/tasks/1/changes')).toEqual(changes);
});

test("a person's decisions and messages keep the CLI's rules, and are refused inside a run", async () => {
  const project = await makeProject();
  seed(project, [{ state: 'human-test' }, STOPPED]);
  const [inRun, { api }] = await Promise.all([
    serve(project, { env: { CONSTELLATION_RUN: 'TASK-001.r1' } }),
    serve(project),
  ]);
  const before = project.read('board.json');
  for (const path of ['/tasks/1/approve', '/tasks/1/reject', '/tasks/2/resume', '/messages'])
    expect((await inRun.api(path, { note: 'Mine' })).error).toContain("a person's decision");
  const mistakes = [
    ['/tasks', '{', 400],
    ['/tasks', { title: ' ' }, 400],
    ['/tasks', { title: 'No criteria', workflow: 'quick' }, 400],
    ['/tasks', { title: 'Huge', description: 'x'.repeat(2 ** 20) }, 413],
    ['/tasks/1/reject', { note: ' ' }, 400],
    ['/tasks/9/resume', {}, 400],
    ['/tasks/2/approve', {}, 409],
    ['/messages', { channel: 'no spaces', text: 'Hello' }, 400],
  ];
  for (const [path, body, status] of mistakes) {
    const answer = await api(path, body);
    expect([path, answer.status, Object.keys(answer)]).toEqual([path, status, ['error', 'hint']]);
  }
  expect(project.read('board.json')).toBe(before);

  await api('/tasks/1/reject', { note: 'Too slow' });
  await api('/tasks/2/resume', { note: 'The first' });
  await api('/tasks', { title: ' Two\n words ', criteria: ['It works'], workflow: 'quick' });
  const { tasks } = JSON.parse(project.read('board.json'));
  expect(tasks).toMatchObject([
    { state: 'developing', notes: ['Too slow'] },
    { notes: ['Which one?\n\nThe answer: The first'] },
    { title: 'Two words', criteria: [{ text: 'It works', given: true }] },
  ]);
  expect(tasks[1].stop).toBeUndefined();

  await api('/messages', { channel: 'General', text: HOSTILE });
  expect((await api('/channels')).channels).toMatchObject([{ name: 'general', messages: 1 }]);
  expect((await api('/messages?channel=general')).messages).toMatchObject([
    { person: true, text: expect.stringMatching(/<\/script> red$/) },
  ]);
});
