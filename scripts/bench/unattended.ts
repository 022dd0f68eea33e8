import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeExample } from '../demo/example.ts';
import { BIN, board } from '../demo/orchestrate.ts';
import { elapsedMs, median } from './timing.ts';

export const AGENT_SECONDS = 3;

// A scripted agent that only sleeps. It starts a child in a session of its own, as agent CLIs do.
const AGENT = `const fs = require('node:fs');
const [log, seconds] = process.argv.slice(2);
const { CONSTELLATION_AGENT: agent, CONSTELLATION_TASK: task } = process.env;
const child = require('node:child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
child.unref();
const note = (entry) => fs.appendFileSync(log, JSON.stringify({ agent, ...entry }) + '\\n');
note({ started: performance.timeOrigin, pids: [process.pid, child.pid] });
const blocks = {
  vega: { verdict: 'READY', criteria: [{ id: 'AC-01', text: 'It is there' }] },
  deneb: { confidence: 5 },
  rigel: { verdict: 'COMPLETE' },
  altair: { verdict: 'APPROVED', criteria: { 'AC-01': 'met' } },
  polaris: { verdict: 'PASS' },
};
setTimeout(() => {
  if (agent === 'rigel') fs.writeFileSync(task + '.txt', task);
  console.log('## Technical Spec\\nA file.\\n~~~verdict\\n' + JSON.stringify(blocks[agent]) + '\\n~~~');
  note({ ended: Date.now() });
}, seconds * 1000);`;

interface Entry {
  agent: string;
  started?: number;
  ended?: number;
  pids?: number[];
}

interface Fleet {
  root: string;
  args: string[];
  entries: () => Entry[];
}

/** Eight tasks at once against one, and the board's time between two agents where no checks stand between. */
export function timeQueue(): { ratio: number; handoverMs: number } {
  const [one, eight] = [makeFleet(1, AGENT_SECONDS), makeFleet(8, AGENT_SECONDS)];
  const [oneMs = 0, eightMs = 0] = [one, eight].map(({ root, args }) => elapsedMs(() => board(root, ...args)));
  const entries = one.entries();
  const gaps = entries.flatMap(({ agent, ended }, index) => {
    const next = entries[index + 1]?.started;
    return ended && next && agent !== 'rigel' ? next - ended : [];
  });
  for (const { root } of [one, eight]) rmSync(dirname(root), { recursive: true });
  return { ratio: eightMs / oneMs, handoverMs: median(gaps) };
}

/** Interrupts a busy runner at seeded moments, lets the same command finish, and counts the agents' processes still alive. */
export async function countSurvivors(interruptions: number): Promise<{ started: number; alive: number }> {
  const { root, args, entries } = makeFleet(40, 0.25);
  const signals = ['SIGINT', 'SIGTERM', 'SIGKILL'] as const;
  const survivors = new Set<number>();
  const look = (): void => {
    const listing = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
    const running = new Set([...listing.matchAll(/(\d+) +[^Z ]/g)].map(([, pid]) => Number(pid)));
    for (const pid of entries().flatMap(({ pids }) => pids ?? [])) if (running.has(pid)) survivors.add(pid);
  };
  for (let round = 0; round < interruptions; round++) {
    const runner = spawn(process.execPath, [BIN, ...args.slice(0, -1), '3'], { cwd: root, stdio: 'ignore' });
    const ended = once(runner, 'exit');
    await sleep(300 + ((round * 7919) % 600));
    const signal = signals[round % signals.length];
    runner.kill(signal);
    await ended;
    await sleep(100);
    // What SIGKILL leaves is for the next runner to end.
    if (signal !== 'SIGKILL') look();
  }
  board(root, ...args);
  look();
  const started = entries().flatMap(({ pids }) => pids ?? []).length;
  rmSync(dirname(root), { recursive: true });
  return { started, alive: survivors.size };
}

function makeFleet(tasks: number, seconds: number): Fleet {
  const root = makeExample();
  const [agent, log] = [join(dirname(root), 'agent.cjs'), join(dirname(root), 'agent.log')];
  writeFileSync(agent, AGENT);
  writeFileSync(log, '');
  const runners = { scripted: { command: [process.execPath, agent, log, String(seconds)] } };
  writeFileSync(join(root, 'constellation.json'), JSON.stringify({ test: false, runners }));
  board(root, 'init');
  for (let number = 1; number <= tasks; number++) board(root, 'create', '--title', `Task ${number}`);
  return {
    root,
    args: ['pipeline', '--all', '--exec', '--runner', 'scripted', '--jobs', '8'],
    entries: () =>
      readFileSync(log, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}
