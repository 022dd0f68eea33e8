import { execFileSync, spawnSync } from 'node:child_process';
import { interleaved } from './timing.ts';

/** Node's arguments for a given round, and where it runs. */
export interface Invocation {
  cwd: string;
  args: (round: number) => string[];
}

export const BARE_NODE: Invocation = { cwd: '.', args: () => ['-e', '0'] };

/** Median milliseconds of whole processes that take turns. */
export function timeProcesses(rounds: number, invocations: Invocation[]): number[] {
  return interleaved(
    rounds,
    invocations.map(
      ({ cwd, args }) =>
        (round) =>
          execFileSync(process.execPath, args(round), { cwd, stdio: 'ignore' }),
    ),
  );
}

/** The peak resident size of the process or its largest child, in millions of bytes. Needs GNU time. */
export function peakMegabytes({ cwd, args }: Invocation, round: number): number {
  const line = ['--format=%M', process.execPath, ...args(round)];
  const { status, stderr, error } = spawnSync('time', line, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw new Error(`time ${line.join(' ')} failed: ${error?.message ?? stderr}`);
  return Math.round((Number(stderr.trim().split('\n').at(-1)) * 1024) / 1e6);
}
