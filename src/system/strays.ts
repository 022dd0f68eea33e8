import { readdirSync, readFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { kill } from './process.ts';

// Agent CLIs start their shell commands in sessions of their own, out of reach of a signal to the group.
// But every descendant inherits the environment, so a mark put there finds them, even after we were killed.

const MOST_SWEEPS = 10;

/** Ends every process whose environment has a variable with a name that starts with `mark`. */
export function endMarkedProcesses(mark: string): void {
  endProcesses(() => markedProcesses(mark));
}

export function endProcesses(find: () => number[]): void {
  const ended = new Set<number>([process.pid]);
  // One that was starting a child just then leaves that for the next sweep.
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    const found = find().filter((pid) => !ended.has(pid));
    if (found.length === 0) return;
    for (const pid of found) {
      kill(pid);
      ended.add(pid);
    }
  }
}

export function markedProcesses(mark: string): number[] {
  if (process.platform === 'win32') return [];
  if (process.platform === 'linux')
    return readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid > 0 && isMarked(pid, mark));
  const { stdout } = execaSync('ps', ['-xEww', '-o', 'pid=,command='], { reject: false });
  return stdout
    .split('\n')
    .filter((line) => line.includes(` ${mark}`))
    .map((line) => Number.parseInt(line, 10));
}

function isMarked(pid: number, mark: string): boolean {
  try {
    return readFileSync(`/proc/${pid}/environ`).includes(mark);
  } catch {
    // It has gone, or is another user's.
    return false;
  }
}
