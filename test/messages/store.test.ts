import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestText, inboxText } from '../../src/messages/hooks/notices.ts';
import { mentionsIn } from '../../src/messages/names.ts';
import { inProcess, texts } from './support.ts';

const SEEDED = { seed: 6, numRuns: 200 };

test('a mention is a name after @, but no address, package or code', () => {
  const text = '@Ann, (@bob) @cy-2. me@example.org @types/node `@decorator` https://x.test/@dee\n```\n@eve\n```\n@ann';
  expect(mentionsIn(text)).toEqual(['ann', 'bob', 'cy-2']);
  expect(() => mentionsIn(Array.from({ length: 21 }, (_, n) => `@a${n}`).join(' '))).toThrow(/limit is 20/);
});

test('any query is a plain search', async () => {
  const ann = await (await inProcess()).agent('ann');
  await ann('send_message', { channel: 'a', text: 'Retry NOT near src/café.ts: use retry_after (seconds)' });
  const count = async (query) => (await ann('search_workspace', { query })).results.length;
  for (const query of ['"retry', 'NOT retry*', 'NEAR(retry,', 'src/cafe.ts', '-retries ^(retry_after)']) {
    expect(await count(query), query).toBe(1);
  }
  for (const query of ['', '*', '"\'();--', 'text:retry', 'retry OR banana']) expect(await count(query), query).toBe(0);
  const punctuation = fc.string({ unit: fc.constantFrom(...'"\'*()^:-+{}\\%_ \0') });
  await fc.assert(
    fc.asyncProperty(punctuation, fc.string({ unit: 'binary' }), async (marks, anything) => {
      expect(await count(`${marks}retry${marks}`)).toBe(1);
      expect(await count(`${anything} banana`)).toBe(0);
    }),
    SEEDED,
  );
});

test('a search finds a word inside Chinese or Japanese text', async () => {
  const ann = await (await inProcess()).agent('ann');
  const [chinese, japanese] = ['我们使用数据库和Redis缓存', 'サーバーを再起動してください'];
  for (const text of [chinese, japanese]) await ann('send_message', { channel: 'a', text });
  const found = async (query) => (await ann('search_workspace', { query })).results.map(({ excerpt }) => excerpt);
  for (const query of ['数据库', '库', '缓存 redis', 'Redis缓存']) expect(await found(query), query).toEqual([chinese]);
  for (const query of ['サーバー', '起動']) expect(await found(query), query).toEqual([japanese]);
  expect(await found('库数据')).toEqual([]);
});

test("others' direct messages stay private", async () => {
  const { agent } = await inProcess();
  const [ann, bob, cy] = [await agent('ann'), await agent('bob'), await agent('cy')];
  const open = await ann('send_message', { channel: 'a', text: 'Anyone?' });
  const { id } = await bob('send_message', { to: 'ann', reply_to: open.id, text: 'Between us, about @cy' });
  const found = async (who) => (await who('search_workspace', { query: 'between' })).results.length;
  expect([await found(ann), await found(bob), await found(cy)]).toEqual([1, 1, 0]);
  expect((await cy('check_inbox')).items).toEqual([]);
  expect((await cy('await_replies', { message_id: open.id, timeout_seconds: 0 })).replies).toEqual([]);
  await expect(cy('send_message', { reply_to: id, text: 'Me too' })).rejects.toThrow(/no message/);
  await expect(cy('fetch_context', { id })).rejects.toThrow(/no bundle/);
  await cy('mark_read', { ids: [id] });
  expect((await ann('check_inbox')).unread).toBe(1);
});

test('the replies of a session that was killed fall back to its agent', async () => {
  const { agent, person, db } = await inProcess();
  const [asker, other] = [await agent('ann', 'asker'), await agent('ann', 'other')];
  const { id } = await asker('send_message', { channel: 'a', text: 'Which?' });
  await person('send_message', { reply_to: id, text: 'This' });
  expect((await other('check_inbox')).unread).toBe(0);
  db.run("UPDATE sessions SET seen = seen - 125000 WHERE id = 'asker'");
  expect(texts((await other('check_inbox')).items)).toEqual(['This']);
});

test('pages are bounded, and together hold everything once', async () => {
  const { agent } = await inProcess();
  const [ann, bob] = [await agent('ann'), await agent('bob')];
  const ids = [];
  for (const length of fc.sample(fc.integer({ min: 0, max: 1500 }), { seed: 6, numRuns: 120 })) {
    ids.push((await ann('send_message', { channel: 'a', text: `@bob ${'word '.repeat(length)}`, decision: true })).id);
  }
  const walk = async (operation, input, key, cursor, start) => {
    const seen = [];
    for (let more = true; more; ) {
      const from = seen.length === 0 ? start : (cursor === 'after' ? Math.max : Math.min)(...seen);
      const page = await bob(operation, { ...input, limit: 1e9, [cursor]: from });
      expect(JSON.stringify(page).length).toBeLessThan(25_000);
      seen.push(...page[key].map(({ id }) => id));
      more = page.more;
    }
    return seen.sort((a, b) => a - b);
  };
  expect(await walk('read_channel', { channel: 'a' }, 'messages', 'after', 0)).toEqual(ids);
  expect(await walk('read_channel', { channel: 'a' }, 'messages', 'before')).toEqual(ids);
  expect(await walk('check_inbox', {}, 'items', 'after')).toEqual(ids);
  expect(await walk('search_workspace', { query: 'bob' }, 'results', 'before')).toEqual(ids);
  const digest = await bob('start_session', { channel: 'a' });
  expect(digest.messages.map(({ id }) => id)).toEqual(ids.slice(-20));
  expect(digestText(digest).length).toBeLessThan(9000);
  expect(inboxText(await bob('surface')).length).toBeLessThan(9000);
});

test('the pages of a bundle are bounded, and give back its files', async () => {
  const ann = await (await inProcess()).agent('ann');
  const content = fc
    .tuple(fc.constantFrom('a ', '😀', 'é\n'), fc.nat(20_000))
    .map(([unit, times]) => unit.repeat(times));
  await fc.assert(
    fc.asyncProperty(fc.array(content, { maxLength: 5 }), async (contents) => {
      const files = contents.map((content, index) => ({ path: `f${index}`, content }));
      const { id } = await ann('share_context', { title: 'T', summary: 'Two\nlines', files });
      const joined = {};
      for (let page = 1, pages = 1; page <= pages; page++) {
        const answer = await ann('fetch_context', { id, page });
        expect(answer).toMatchObject({ title: 'T', summary: 'Two\nlines' });
        expect(answer.files.map((file) => file.content).join('').length).toBeLessThanOrEqual(24_000);
        for (const { path, content } of answer.files) joined[path] = (joined[path] ?? '') + Buffer.from(content);
        pages = answer.pages;
      }
      expect(Object.values(joined)).toEqual(contents);
    }),
    { ...SEEDED, numRuns: 12 },
  );
});
