import { BIN } from '../../demo/orchestrate.ts';
import { DESCRIPTION, makeBoard, removeExample } from '../boards.ts';
import { BARE_NODE, timeProcesses } from '../processes.ts';

const ROUNDS = 7;
const SIZES = [100, 10_000, 100_000];

/** Each round takes one task that has not begun through these, in order. */
const COMMANDS: Record<string, (id: string) => string[]> = {
  '--help': () => ['--help'],
  status: () => ['status'],
  show: () => ['show', '5'],
  'stats ID': () => ['stats', '5'],
  stats: () => ['stats'],
  list: () => ['list'],
  'list --json': () => ['list', '--json'],
  'list --ready': () => ['list', '--ready', '--limit', '5'],
  conflicts: () => ['conflicts'],
  export: () => ['export'],
  doctor: () => ['doctor'],
  create: () => ['create', '--title', 'One more', '--desc', DESCRIPTION],
  edit: (id) => ['edit', id, '--priority', 'high'],
  move: (id) => ['move', id, 'planned'],
  pipeline: (id) => ['pipeline', id],
  'pipeline --exec': (id) => ['pipeline', id, '--exec', '--brief'],
  'the same again': (id) => ['pipeline', id, '--exec', '--brief'],
  pr: (id) => ['pr', id],
  cancel: (id) => ['cancel', id],
  resume: (id) => ['resume', id, '--brief'],
  'sync --all': () => ['sync', '--all'],
};

export async function run(): Promise<void> {
  console.log('Multiples of `node -e 0`, on boards where nine tasks in ten are done:');
  const table: Record<string, Record<string, string>> = {};
  for (const size of SIZES) {
    for (const [name, figure] of timeCommands(size)) table[name] = { ...table[name], [`${size} tasks`]: figure };
  }
  console.table(table);
}

function timeCommands(size: number): [string, string][] {
  const cwd = makeBoard(size, 'used');
  const invocations = Object.values(COMMANDS).map((command) => ({
    cwd,
    args: (round: number) => [BIN, ...command(String(size - round))],
  }));
  const [bare = 0, ...times] = timeProcesses(size > 10_000 ? 1 : ROUNDS, [BARE_NODE, ...invocations]);
  removeExample(cwd);
  return [
    ['node -e 0', `${bare.toFixed(0)} ms`],
    ...Object.keys(COMMANDS).map((name, index): [string, string] => [
      name,
      `${((times[index] ?? 0) / bare).toFixed(1)}x`,
    ]),
  ];
}
