import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Task } from '../../../src/core/schema.ts';
import { type Action, dispatchesOf } from '../../../src/engine/action.ts';
import { play } from '../agents.ts';
import { type Sandbox, withSandbox } from '../sandbox.ts';
import type { Trial } from '../trial.ts';

const WRITERS = Array.from({ length: 16 }, (_, writer) => writer);

type Job = () => Promise<unknown>;

export async function run(trial: Trial): Promise<void> {
  const each = trial.size(2, 10);
  await withSandbox(async (box) => {
    const confirmed: Task[] = [];
    const create = async (title: string): Promise<number> => confirmed.push(await box.ok('create', '--title', title));
    const queues = WRITERS.map((writer) =>
      Array.from({ length: each }, (_, turn) => () => create(`Task ${turn} of writer ${writer}`)),
    );
    await race(box, 'creates', queues);
    await trial.attempt('creates', () => assertAllThere(confirmed, box.tasks()));
    await trial.attempt('moves and reports', () => movesAndReports(box, trial.quick ? 4 : WRITERS.length));
  });
}

export function assertAllThere(confirmed: Task[], onBoard: Task[]): void {
  const labels = (tasks: Task[]): string[] => tasks.map(({ id, title }) => `${id} ${title}`).sort();
  assert.equal(new Set(confirmed.map(({ id }) => id)).size, confirmed.length, 'an id was given twice');
  assert.deepEqual(labels(onBoard), labels(confirmed));
}

/** Two writers hand in each report, and it must count once. Every task without a run is moved. */
async function movesAndReports(box: Sandbox, reported: number): Promise<void> {
  const ids = box.tasks().map(({ id }) => id);
  const [started, moved] = [ids.slice(0, reported), ids.slice(reported)];
  const actions = await Promise.all(started.map((id) => box.ok<Action>('pipeline', id, '--exec', '--brief')));
  const reports = actions.flatMap(dispatchesOf).map((dispatch) => play(box, dispatch));
  const commands = moved.map((id) => ['move', id, 'planned']);
  // Spread among the moves, each beside its twin.
  for (const [index, report] of reports.entries())
    commands.splice(Math.floor((index * moved.length) / reported) + 2 * index, 0, report, report);
  const queues = WRITERS.map((writer) =>
    commands.filter((_, index) => index % WRITERS.length === writer).map((args) => () => box.ok(...args)),
  );
  await race(box, `commands (${moved.length} moves, ${2 * reported} reports)`, queues);
  assert.deepEqual(
    box.tasks().map(({ id, state, runs }) => [id, state, ...runs.map(({ agent }) => agent)].join(' ')),
    ids.map((id) => `${id} ${started.includes(id) ? 'validating vega deneb' : 'planned'}`),
  );
}

/** Runs the queues side by side, then as many bare starts of Node in the same way. The times are only printed. */
async function race(box: Sandbox, what: string, queues: Job[][]): Promise<void> {
  const bareStart = (): Promise<unknown> => once(spawn(process.execPath, ['-e', '0'], { env: box.env }), 'close');
  const ours = await secondsFor(queues);
  const bare = await secondsFor(queues.map((queue) => queue.map(() => bareStart)));
  const ratio = `${(ours / bare).toFixed(1)}x the ${bare.toFixed(1)} s of as many bare Node starts`;
  console.log(`${queues.length} writers, ${queues.flat().length} ${what}: ${ours.toFixed(1)} s, ${ratio}`);
}

async function secondsFor(queues: Job[][]): Promise<number> {
  const start = performance.now();
  await Promise.all(
    queues.map(async (queue) => {
      for (const job of queue) await job();
    }),
  );
  return (performance.now() - start) / 1000;
}
