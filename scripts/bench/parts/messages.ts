import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { linkTo } from '../../../src/messages/operations.ts';
import { repositoryWorkspace } from '../../../src/messages/store/workspace.ts';
import { locate } from '../../../src/store/locate.ts';
import { Blocked } from '../../../src/system/errors.ts';
import { makeExample } from '../../demo/example.ts';
import { BIN, board } from '../../demo/orchestrate.ts';
import { removeExample } from '../boards.ts';
import { chatter } from '../chatter.ts';
import { interleaved, median } from '../timing.ts';

interface Agent {
  client: Client;
  pid: number;
  call(tool: string, args?: Record<string, unknown>): Promise<{ id: number }>;
}

const STORED = 100_000;
const ROUNDS = 200;
const [WRITERS, EACH] = [16, 1000];
const CHANNELS = ['general', 'api', 'web', 'releases', 'tests'];
const QUERIES = {
  'a common word': 'the',
  'common words': 'the task is a run',
  'ordinary words': 'worktree branch',
  'a rare word': 'ticket12345',
  'common and rare': 'the ticket12345',
  'common words that never meet': 'the import const export return task function string a is of',
  'an absent word': 'zeppelin',
};

const say = chatter();

export async function run(): Promise<void> {
  const root = makeExample({ 'constellation.json': '{"channel": "general"}' });
  try {
    await fill(root);
    await timeTools(root);
    timeHooks(root);
    await crowd(root);
  } finally {
    removeExample(root);
  }
}

/** Twelve agents; a tenth of the messages are direct, a tenth mention someone, and nobody reads an inbox. */
async function fill(root: string): Promise<void> {
  const { db, redactor } = await repositoryWorkspace(locate(root));
  const redact = redactor();
  const link = linkTo({ db, redactor: () => redact });
  const name = (number: number): string => `agent${number % 12}`;
  for (let number = 0; number < 12; number++) await link({ name: name(number), kind: 'agent' }, 'heartbeat', {});
  for (let number = 0, stored = 0; stored < STORED; number++) {
    const other = name(number + 1 + (number % 7));
    const where = number % 10 === 0 ? { to: other } : { channel: CHANNELS[number % CHANNELS.length] };
    const draft = {
      ...where,
      text: `${number % 10 === 1 ? `@${other} ` : ''}${say(number)}`,
      decision: number % 97 === 0,
    };
    try {
      stored = (await link({ name: name(number), kind: 'agent' }, 'send_message', draft)).id;
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
    }
  }
}

async function timeTools(root: string): Promise<void> {
  const [me, other] = await Promise.all([connect(root, 'agent2'), connect(root, 'agent3')]);
  console.log(`twelve schemas: ${Buffer.byteLength(JSON.stringify((await me.client.listTools()).tools))} bytes`);
  console.log(`with ${STORED} messages, through the MCP client over stdio:`);
  await time('send_message', (round) => me.call('send_message', { channel: 'api', text: `@agent5 ${say(round)}` }));
  await time('check_inbox, a full page', () => me.call('check_inbox'));
  for (const [kind, query] of Object.entries(QUERIES)) {
    await time(`search_workspace, ${kind}`, () => me.call('search_workspace', { query }));
  }
  const wakes: number[] = [];
  for (let round = 0; round < 50; round++) {
    // A person's word lifts the loop cap, which fifty questions and answers would reach.
    board(root, 'say', '--to', 'agent2', 'Go on');
    const { id } = await me.call('send_message', { channel: `question-${round}`, text: say(round) });
    const waiting = me.call('await_replies', { message_id: id });
    await sleep(30 + round);
    const start = performance.now();
    await Promise.all([waiting, other.call('send_message', { reply_to: id, text: say(id) })]);
    wakes.push(performance.now() - start);
  }
  report('await_replies, from sending the reply', wakes);
  await Promise.all([me.client.close(), other.client.close()]);
}

function timeHooks(root: string): void {
  const input = JSON.stringify({ session_id: 'bench', cwd: root });
  const hook = (event: string, expected: RegExp) => (): void => {
    const output = execFileSync(process.execPath, [BIN, 'hook', event, '--agent', 'agent2'], { input }).toString();
    if (!expected.test(output)) throw new Error(`The ${event} hook printed "${output}".`);
  };
  const jobs = {
    'node -e 0': () => execFileSync(process.execPath, ['-e', '0'], { input }),
    'session-start': hook('session-start', /ticket/),
    say: () => board(root, 'say', '--to', 'agent2', 'News'),
    'stop with news': hook('stop', /block/),
    'stop without': hook('stop', /^$/),
    'session-end': hook('session-end', /^$/),
  };
  const times = interleaved(30, Object.values(jobs));
  for (const [index, name] of Object.keys(jobs).entries()) {
    const [bare = 0, ms = 0] = [times[0], times[index]];
    console.log(`${name}: ${ms.toFixed(1)} ms, ${(ms / bare).toFixed(2)}x`);
  }
}

/** Each writer is killed three times with a message on its way, and goes on in a new process. */
async function crowd(root: string): Promise<void> {
  const confirmed = new Map<number, string>();
  const start = performance.now();
  const write = async (writer: number): Promise<void> => {
    let agent = await connect(root, 'crowd');
    for (let number = 1; number <= EACH; number++) {
      const draft = { channel: 'crowd', text: `Message ${number} of writer ${writer}` };
      if ((number + writer) % 300 === 0) {
        const sending = agent.call('send_message', draft).then(({ id }) => confirmed.set(id, draft.text));
        await Promise.allSettled([sending, sleep(writer % 4).then(() => process.kill(agent.pid, 'SIGKILL'))]);
        agent = await connect(root, 'crowd');
      }
      confirmed.set((await agent.call('send_message', draft)).id, draft.text);
    }
    await agent.client.close();
  };
  await Promise.all(Array.from({ length: WRITERS }, (_, writer) => write(writer)));
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  const { db } = await repositoryWorkspace(locate(root));
  const rows = db.all<{ id: number; text: string }>("SELECT id, text FROM messages WHERE channel = 'crowd'");
  const kept = rows.filter(({ id, text }) => confirmed.get(id) === text);
  const missing = WRITERS * EACH - new Set(kept.map(({ text }) => text)).size;
  const integrity = db.get<{ integrity_check: string }>('PRAGMA integrity_check')?.integrity_check;
  console.log(
    `${WRITERS} processes, ${EACH} messages each, ${WRITERS * 3} SIGKILLs: ${missing} lost, ${seconds} s, integrity ${integrity}`,
  );
}

async function connect(root: string, name: string): Promise<Agent> {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, 'mcp', '--agent', name],
    cwd: root,
  });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  const call: Agent['call'] = async (tool, args) => {
    const { content, isError } = await client.callTool({ name: `constellation_v1_${tool}`, arguments: args });
    const { text } = content[0] as { text: string };
    if (isError) throw new Error(text);
    return JSON.parse(text);
  };
  return { client, pid: transport.pid as number, call };
}

async function time(name: string, work: (round: number) => Promise<unknown>): Promise<void> {
  const samples: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await work(round);
    samples.push(performance.now() - start);
  }
  report(name, samples);
}

function report(name: string, samples: number[]): void {
  console.log(`  ${name}: median ${median(samples).toFixed(1)} ms, slowest ${Math.max(...samples).toFixed(1)} ms`);
}
