import { expect, test } from 'vitest';
import { claude, codex, makeTalkingProject, makeUser } from './sessions.ts';

const idIn = (result) => Number(/"id":(\d+)/.exec(result)[1]);

test('Claude Code asks, Codex later starts with the digest and answers, and Claude Code wakes', async () => {
  const project = await makeTalkingProject();
  const [asker, answerer] = [await makeUser(project, claude), await makeUser(project, codex)];
  const answering = [];

  const asked = await asker.session([
    claude.call('send_message', { channel: 'general', text: 'Do prices include tax?', await_reply: true }),
    ({ results }) => {
      const question = idIn(results[0]);
      answering.push(answerer.session([codex.call('send_message', { reply_to: question, text: 'They are net.' })]));
      return claude.call('await_replies', { message_id: question });
    },
  ]);
  const [start] = await answering[0];

  expect(start.raw).toContain('Do prices include tax?');
  // No fourth request: the stop hook does not repeat a reply that was handed over.
  expect(asked).toHaveLength(3);
  expect(asked[2].results[1]).toMatch(/"from":"codex".*They are net\./);
});

test.each([claude, codex])('the hooks of $name are silent in a headless run', async (cli) => {
  const project = await makeTalkingProject();
  const user = await makeUser(project, cli);
  await user.session([]);
  await user.board('say', '--channel', 'general', `@${cli.name} Prices are in cents.`);
  const told = async (env) => (await user.session([], env)).map(({ raw }) => raw.includes('Prices are in cents.'));

  expect(await told({ CONSTELLATION_RUN: 'TASK-001.r1' })).toEqual([false]);
  expect(await told()).toEqual([true, true]);
});
