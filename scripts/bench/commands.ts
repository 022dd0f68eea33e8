import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { taskId } from '../../src/core/ids.ts';
import { newTask } from '../../src/core/task.ts';
import { makeExample } from '../demo/example.ts';
import { BIN, board } from '../demo/orchestrate.ts';
import { interleaved } from './timing.ts';

const ROUNDS = 9;
const DESCRIPTION = 'A description of three hundred characters. '.repeat(7);

/** Whole processes on a board of this size, as multiples of a bare Node start. */
export function timeCommands(size: number): Record<string, string> {
  const root = makeExample();
  board(root, 'init');
  const draft = { description: DESCRIPTION, priority: 'medium', workflow: 'pipeline' } as const;
  const tasks = Array.from({ length: size }, (_, index) =>
    newTask(taskId(index + 1), { ...draft, title: `Task ${index}`, criteria: [] }, new Date().toISOString()),
  );
  writeFileSync(join(root, 'board.json'), JSON.stringify({ version: 1, tasks }));

  const node = (...args: string[]): unknown => execFileSync(process.execPath, args, { cwd: root, stdio: 'ignore' });
  const commands: Record<string, (round: number) => unknown> = {
    create: () => node(BIN, 'create', '--title', 'One more', '--desc', DESCRIPTION),
    show: () => node(BIN, 'show', '5'),
    status: () => node(BIN, 'status'),
    list: () => node(BIN, 'list'),
    move: (round) => node(BIN, 'move', String(round + 1), 'planned'),
  };
  const [bare = 0, ...times] = interleaved(ROUNDS, [() => node('-e', '0'), ...Object.values(commands)]);
  rmSync(dirname(root), { recursive: true });
  const ratios = Object.keys(commands).map((name, index) => [name, `${((times[index] ?? 0) / bare).toFixed(1)}x`]);
  return { 'node -e 0': `${bare.toFixed(0)} ms`, ...Object.fromEntries(ratios) };
}
