import { readFileSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tryAcquire } from '../../src/system/lock.ts';
import type { Sandbox } from './sandbox.ts';

export const STEPS = ['board', 'worktree', 'commit', 'merge', 'checks', 'push'] as const;
export type Step = (typeof STEPS)[number];

const GIT_STEPS: [RegExp, Step][] = [
  [/^(worktree|branch)$/, 'worktree'],
  [/^(update-index|commit|commit-tree|write-tree|update-ref)$/, 'commit'],
  [/^(merge|reset)$/, 'merge'],
  [/^(push|ls-remote)$/, 'push'],
  [/^clean$/, 'checks'],
];

/** Calls back at each sign that a command with this `env` begins to write: a git in its trace, or a file of the board. */
export function watchSteps(box: Sandbox, onStep: (step: Step) => void): { env: NodeJS.ProcessEnv; close(): void } {
  const trace = join(box.home, 'git-trace');
  writeFileSync(trace, '');
  let seen = 0;
  const readTrace = (): void => {
    const commands = [...readFileSync(trace, 'utf8').matchAll(/built-in: git (\S+)/g)];
    for (const step of commands.slice(seen).flatMap(([, name]) => stepOfGit(name) ?? [])) onStep(step);
    seen = commands.length;
  };
  const onFile = (kind: string, name: string | null): void => {
    if (kind === 'rename' && name?.startsWith('board.json')) onStep('board');
  };
  const watchers = [watch(trace, readTrace), watch(box.root, onFile), watch(stateFile(box, ''), onFile)];
  const close = (): void => {
    for (const watcher of watchers) watcher.close();
  };
  return { env: { GIT_TRACE: trace }, close };
}

/** What these frozen processes were really doing, by the lock that they hold and the programs that they run. */
export function stepOfProcesses(box: Sandbox, pids: number[]): Step | 'between steps' {
  const release = tryAcquire(stateFile(box, 'board.lock'));
  if (!release) return 'board';
  release();
  const processes = pids.map(wordsOf);
  const gits = processes.filter((words) => words[0] === 'git');
  const commands = gits.map((words) => words.slice(1).find((word) => !/^-c$|=/.test(word)));
  const [step] = commands.flatMap((name) => stepOfGit(name) ?? []);
  if (step) return step;
  if (processes.some((words) => words[1]?.endsWith('/gh'))) return 'push';
  return processes.some(isWorker) ? 'checks' : 'between steps';
}

export function findWorker(pids: number[]): number | undefined {
  return pids.find((pid) => isWorker(wordsOf(pid)));
}

function isWorker(words: string[]): boolean {
  return words[2] === 'work';
}

function wordsOf(pid: number): string[] {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
  } catch {
    // It has ended.
    return [];
  }
}

function stepOfGit(command = ''): Step | undefined {
  return GIT_STEPS.find(([pattern]) => pattern.test(command))?.[1];
}

function stateFile({ root }: Sandbox, name: string): string {
  return join(root, '.git', 'constellation', name);
}
