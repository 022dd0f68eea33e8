import { execFileSync, execSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Action, Dispatch } from '../../src/engine/action.ts';

export const BIN =
  process.env.CONSTELLATION_BENCH_BIN ?? fileURLToPath(new URL('../../dist/board.cjs', import.meta.url));

export function board(cwd: string, ...args: string[]): string {
  return execFileSync(process.execPath, [BIN, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });
}

/** The loop that SKILL.md teaches, for a task without subtasks. Returns the board's every answer. */
export function orchestrate(cwd: string, id: string, spawn: (dispatch: Dispatch) => void): Action[] {
  const actions: Action[] = [];
  for (let answer = board(cwd, 'pipeline', id, '--exec', '--brief'); ; ) {
    const action: Action = JSON.parse(answer);
    actions.push(action);
    if (action.action === 'spawn' || action.action === 'retry') spawn(action);
    if (!('next' in action) || !action.next) return actions;
    answer = execSync(action.next, { encoding: 'utf8', stdio: 'pipe' });
  }
}
