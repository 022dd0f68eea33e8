import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellLine } from '../../../src/system/quote.ts';
import { makeExample } from '../../demo/example.ts';
import { board, orchestrate } from '../../demo/orchestrate.ts';
import { play, REQUEST } from '../../demo/scripted-agents.ts';
import { makeBoard, removeExample } from '../boards.ts';
import { elapsedMs, median } from '../timing.ts';

interface TaskCost {
  boardMs: number;
  largestAction: number;
  allActions: number;
  fullRuns: number;
  selectedRuns: number;
}

// Runs a test command and logs how long that took, its own start included.
const STOPWATCH = `const [kind, line, ...files] = process.argv.slice(2);
process.exitCode = require('node:child_process').spawnSync([line, ...files].join(' '), { shell: true, stdio: 'inherit' }).status;
require('node:fs').appendFileSync(__filename + '.log', kind + ' ' + process.uptime() * 1000 + '\\n');`;

const MANY_FILES = 50_000;

export async function run(): Promise<void> {
  const settings: Record<string, () => string> = {
    'a small board': makeExample,
    '10,000 tasks, most of them done': () => makeBoard(10_000, 'used'),
    '50,000 files': makeLargeRepository,
  };
  console.log('One task with five scripted agents; the time is the median of three:');
  const rows = Object.entries(settings).map(([name, make]) => {
    const costs = Array.from({ length: 3 }, () => timeWholeTask(make()));
    return [name, { ...costs[0], boardMs: Math.round(median(costs.map(({ boardMs }) => boardMs))) }];
  });
  console.table(Object.fromEntries(rows));
}

function makeLargeRepository(): string {
  const files = Array.from({ length: MANY_FILES }, (_, index) => [
    `pages/${index % 500}/${index}.txt`,
    `Page ${index}\n`,
  ]);
  return makeExample(Object.fromEntries(files));
}

/** The demo's task without its cheat: five scripted agents, from `pipeline --exec` to `all-done`. */
function timeWholeTask(root: string): TaskCost {
  const stopwatch = join(dirname(root), 'stopwatch.cjs');
  writeFileSync(stopwatch, STOPWATCH);
  const { test } = JSON.parse(board(root, 'init', '--json')).settings;
  const timed = (kind: string, line: string): string => shellLine([process.execPath, stopwatch, kind, line]);
  const commands = {
    command: timed('full', test.command),
    select: `${timed('selected', test.select.replace('{files}', ''))} {files}`,
  };
  writeFileSync(join(root, 'constellation.json'), JSON.stringify({ test: { ...test, ...commands } }));
  const { id } = JSON.parse(board(root, 'create', '--title', REQUEST.title, '--desc', REQUEST.desc, '--json'));

  let actions: ReturnType<typeof orchestrate> = [];
  const total = elapsedMs(() => {
    actions = orchestrate(root, id, (dispatch) => play(dispatch, false));
  });
  if (actions.at(-1)?.action !== 'all-done') throw new Error(`The task ended with ${JSON.stringify(actions.at(-1))}`);
  const runs = readFileSync(`${stopwatch}.log`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  removeExample(root);
  const sizes = actions.map((action) => Buffer.byteLength(JSON.stringify(action)));
  return {
    boardMs: runs.reduce((left, [, ms]) => left - Number(ms), total),
    largestAction: Math.max(...sizes),
    allActions: sizes.reduce((sum, size) => sum + size),
    fullRuns: runs.filter(([kind]) => kind === 'full').length,
    selectedRuns: runs.filter(([kind]) => kind === 'selected').length,
  };
}
