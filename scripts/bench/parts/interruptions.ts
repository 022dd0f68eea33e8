import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { BIN, board } from '../../demo/orchestrate.ts';
import { removeExample } from '../boards.ts';
import { makeFleet } from '../fleet.ts';

export async function run(): Promise<void> {
  const { started, alive } = await countSurvivors(50);
  console.log(`After 50 interruptions, ${alive} of the ${started} processes that scripted agents ran were left alive`);
}

/** Interrupts a busy runner at seeded moments, lets the same command finish, and counts the agents' processes still alive. */
async function countSurvivors(interruptions: number): Promise<{ started: number; alive: number }> {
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
  removeExample(root);
  return { started, alive: survivors.size };
}
