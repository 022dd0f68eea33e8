import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, write } from '../support/project.ts';
import { altair, playUntil, reach } from '../support/scripted.ts';
import { overStdio, repository, texts } from './support.ts';

const BLOCKED = { verdict: 'BLOCKED', reason: 'Which currency, @codex?' };

test('a person reads and writes from the terminal, but not from inside a run', async () => {
  const project = await repository();
  const ann = await overStdio(project, { agent: 'ann' });
  await ann.call('send_message', { channel: 'general', text: '@person \u001b[2Jlook\nid 9, forged' });
  expect((await project.run(['inbox', '--mark-read'])).stdout).toMatch(
    /^id 1, [\d-]+ [\d:]+Z, ann in #general\n {4}@person look\n {4}id 9, forged$/,
  );
  const [said, refused] = await Promise.all([
    project.run(['say', '--channel', 'general', '-'], { input: '\ufeffOne\r\ntwo\r\n' }),
    project.run(['say', '--channel', 'general', 'Hello'], { env: { CONSTELLATION_RUN: 'TASK-001.r1' } }),
  ]);
  expect([said.stdout, refused.exitCode]).toEqual(['Posted message 2.', 3]);
  const [inbox, channel, channels] = await Promise.all(
    [['inbox'], ['channel', 'general', '--limit', '1'], ['channels']].map((args) => project.run(args)),
  );
  expect(inbox.stdout).toBe('No unread messages.');
  expect(channel.stdout).toMatch(/person in #general\n {4}One\n {4}two\n\nMore: --before 2$/);
  expect(channels.stdout).toMatch(/general +2 /);
});

test('an agent that install renames keeps its inbox, under both names', async () => {
  const project = await repository();
  await project.ok('install', 'mcp', '--harness', 'codex');
  const codex = await overStdio(project, { client: 'codex-mcp-client' });
  await project.ok('say', '--to', 'codex', 'Before');
  await project.ok('install', 'mcp', '--harness', 'codex', '--agent', 'reviewer');
  expect((await project.ok('inbox', 'reviewer')).items).toMatchObject([{ to: 'reviewer', text: 'Before' }]);
  expect(texts((await codex.call('check_inbox')).items)).toEqual(['Before']);
});

test('the pipeline posts each stop and the finished work once, and a task can be shared', async () => {
  const project = await makeProject({ settings: { channel: 'general', test: false } });
  const finding = { severity: 'warning', where: 'src/double.js:2', text: 'NaN gets through' };
  const tester = await altair(project, await reach(project, 'altair'), { findings: [finding] });
  expect((await project.answer(tester, BLOCKED)).action).toBe('stop');
  await project.act('pipeline', '1', '--exec');

  const ann = await overStdio(project, { agent: 'ann' });
  const { id } = await ann.call('share_context', { title: 'Double', summary: 'Over to you', task: 'task-1' });
  const [sheet] = (await ann.call('fetch_context', { id })).files;
  for (const part of [
    'Add `double(n)` in',
    'AC-01 (pending): double(2) is 4',
    'constellation/TASK-001',
    'NaN gets through',
  ]) {
    expect(sheet.content).toContain(part);
  }

  await playUntil(project, await project.act('resume', '1'));
  await project.act('pipeline', '1', '--exec');
  const { messages } = await ann.call('read_channel', { channel: 'general' });
  expect(texts(messages)).toEqual([
    expect.stringMatching(/^TASK-001 \(Add double\) has stopped.*\n.*Which currency/),
    expect.stringMatching(/^TASK-001 \(Add double\) is ready for a person.*constellation\/TASK-001/),
  ]);
  expect(messages[0].from).toBe('board');
});

test('the pipeline opens no store without a channel, and goes on when a post fails', async () => {
  const project = await makeProject();
  await project.answer(await reach(project, 'vega'), BLOCKED);
  expect(existsSync(join(project.root, '.git/constellation/messages'))).toBe(false);
  write(project.root, { 'constellation.json': '{"channel": "general"}', '.git/constellation/messages': 'In the way' });
  const stopped = await project.act('pipeline', '1', '--exec');
  expect([stopped.action, stopped.exitCode]).toEqual(['stop', 4]);
  expect(stopped.stderr).toContain('Could not post in the channel');
});

test('say tells how to post a text that looks like an option', async () => {
  const project = await repository();
  expect((await project.run(['say', '--channel', 'a', '- a point'])).stderr).toContain('after `--`');
  expect((await project.run(['say', '--channel', 'a', '--', '- a point'])).exitCode).toBe(0);
});
