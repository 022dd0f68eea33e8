import { afterEach, expect, test, vi } from 'vitest';
import { inProcess } from './support.ts';

afterEach(() => vi.useRealTimers());

/** Lets the speakers take turns, and returns how many messages got through. */
async function talk(speakers, draft, most = 45) {
  let last = {};
  for (let turn = 0; turn < most; turn++) {
    const [speaker, next] = [turn, turn + 1].map((index) => speakers[index % speakers.length]);
    try {
      last = await speaker('send_message', { text: 'Thanks', ...draft(next.who, last.id) });
    } catch (error) {
      expect(error.message).toMatch(/^Loop cap/);
      return turn;
    }
  }
  return most;
}

async function cast() {
  const { agent, person } = await inProcess();
  return { agent, person, ann: await agent('ann'), bob: await agent('bob'), cy: await agent('cy') };
}

const WAYS = {
  directly: (to) => ({ to }),
  'in a channel': () => ({ channel: 'a' }),
  'by mentions': (to) => ({ channel: 'a', text: `Thanks @${to}` }),
  'with a copy to a person': () => ({ channel: 'a', text: 'Thanks! cc @person' }),
  'with a copy to a third': () => ({ channel: 'a', text: 'Thanks! cc @cy' }),
  'one in a channel and one directly': (to) => (to === 'bob' ? { channel: 'a', text: '@bob hi' } : { to }),
  'by replies': (_, reply_to) => ({ channel: 'a', reply_to }),
};

test.each(Object.keys(WAYS))(
  'two who alternate %s get 20 messages, and 20 more after a person or a pause',
  async (way) => {
    const { ann, bob, person } = await cast();
    expect(await talk([ann, bob], WAYS[way])).toBe(20);
    expect(await talk([bob, ann], WAYS[way])).toBe(0);
    await person('send_message', { channel: 'elsewhere', text: 'Unrelated' });
    expect(await talk([ann, bob], WAYS[way])).toBe(0);
    await person('send_message', { ...(way === 'directly' ? { to: 'bob' } : { channel: 'a' }), text: 'Go on' });
    expect(await talk([ann, bob], WAYS[way])).toBe(20);

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 9 * 60_000 });
    expect(await talk([ann, bob], WAYS[way])).toBe(0);
    vi.setSystemTime(Date.now() + 61_000);
    expect(await talk([ann, bob], WAYS[way])).toBe(20);
  },
);

test('one alone, three in a round, and an agent with a person are never capped', async () => {
  const { ann, bob, cy, person } = await cast();
  expect(await talk([ann], () => ({ to: 'bob' }))).toBe(45);
  expect(await talk([ann, bob, cy], WAYS['in a channel'])).toBe(45);
  expect(await talk([ann, bob, cy], (to) => ({ channel: 'ring', text: `@${to}` }), 90)).toBe(90);
  expect(await talk([ann, bob, ann, cy], () => ({ channel: 'b' }))).toBe(45);
  expect(await talk([ann, person], WAYS.directly)).toBe(45);
});

test('a new name, a new session or a bystander does not lift the cap, and a refused message is not stored', async () => {
  const { agent, ann, bob, cy } = await cast();
  await talk([ann, bob], WAYS['by mentions'], 10);
  await cy('send_message', { channel: 'a', text: 'Something else' });
  expect(await talk([ann, bob], WAYS['by mentions'])).toBe(10);
  await ann('update_agent', { name: 'anna' });
  expect(await talk([await agent('anna', 'fresh'), bob], WAYS['by mentions'])).toBe(0);
  expect((await cy('list_channels')).channels[0].messages).toBe(21);
});

test('two sessions of one agent are capped too', async () => {
  const { agent, ann } = await cast();
  expect(await talk([ann, await agent('ann', 'second')], (to, reply_to) => ({ to, reply_to }))).toBe(20);
});

test('two have one count wherever they write, and a person lifts it where they last wrote', async () => {
  const { ann, bob, cy, person } = await cast();
  await talk([ann, bob], WAYS.directly, 6);
  await talk([ann, bob], () => ({ channel: 'busy' }), 4);
  await cy('send_message', { channel: 'busy', text: 'This takes back only the turns that were taken here' });
  await talk([ann, bob], () => ({ channel: 'a' }), 6);
  expect(await talk([ann, bob], () => ({ channel: 'b' }))).toBe(8);
  await person('send_message', { channel: 'a', text: 'Too early a place' });
  expect(await talk([ann, bob], (to) => ({ channel: 'c', text: `@${to}` }))).toBe(0);
  await person('send_message', { channel: 'b', text: 'Go on' });
  expect(await talk([ann, bob], WAYS.directly)).toBe(20);
});
