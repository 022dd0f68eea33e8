import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellLine } from '../../src/system/quote.ts';
import { makeExample } from '../demo/example.ts';
import { board, orchestrate } from '../demo/orchestrate.ts';
import { play, REQUEST } from '../demo/scripted-agents.ts';
import { elapsedMs } from './timing.ts';

export interface TaskCost {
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

/** The demo's task without its cheat: five scripted agents, from `pipeline --exec` to `all-done`. */
export function timeWholeTask(): TaskCost {
  const root = makeExample();
  const stopwatch = join(dirname(root), 'stopwatch.cjs');
  writeFileSync(stopwatch, STOPWATCH);
  const { test } = JSON.parse(board(root, 'init', '--json')).settings;
  const timed = (kind: string, line: string): string => shellLine([process.execPath, stopwatch, kind, line]);
  const commands = {
    command: timed('full', test.command),
    select: `${timed('selected', test.select.replace('{files}', ''))} {files}`,
  };
  writeFileSync(join(root, 'constellation.json'), JSON.stringify({ test: { ...test, ...commands } }));
  board(root, 'create', '--title', REQUEST.title, '--desc', REQUEST.desc);

  let actions: ReturnType<typeof orchestrate> = [];
  const total = elapsedMs(() => {
    actions = orchestrate(root, '1', (dispatch) => play(dispatch, false));
  });
  if (actions.at(-1)?.action !== 'all-done') throw new Error(`The task ended with ${JSON.stringify(actions.at(-1))}`);
  const runs = readFileSync(`${stopwatch}.log`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  rmSync(dirname(root), { recursive: true });
  const sizes = actions.map((action) => Buffer.byteLength(JSON.stringify(action)));
  return {
    boardMs: runs.reduce((left, [, ms]) => left - Number(ms), total),
    largestAction: Math.max(...sizes),
    allActions: sizes.reduce((sum, size) => sum + size),
    fullRuns: runs.filter(([kind]) => kind === 'full').length,
    selectedRuns: runs.filter(([kind]) => kind === 'selected').length,
  };
}
