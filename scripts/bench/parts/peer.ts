import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { makeExample, writeFiles } from '../../demo/example.ts';
import { BIN } from '../../demo/orchestrate.ts';
import { type Age, DESCRIPTION, finishedTask, isFinished, makeBoard, removeExample } from '../boards.ts';
import { install } from '../installing.ts';
import { BARE_NODE, type Invocation, peakMegabytes, timeProcesses } from '../processes.ts';

const PEER = 'backlog.md@1.52.0';
const ROUNDS = 7;
const BOARDS: [number, Age][] = [
  [10, 'fresh'],
  [1000, 'fresh'],
  [10_000, 'fresh'],
  [1000, 'used'],
  [10_000, 'used'],
];

type Arguments = (unstarted: string) => string[];

/** Ours, then the peer's. */
const COMMANDS: Record<string, [Arguments, Arguments]> = {
  status: [() => ['status'], () => ['overview']],
  show: [() => ['show', '5'], () => ['task', 'view', '5', '--plain']],
  create: [
    () => ['create', '--title', 'One more', '--desc', DESCRIPTION],
    () => ['task', 'create', 'One more', '-d', DESCRIPTION],
  ],
  move: [(id) => ['move', id, 'planned'], (id) => ['task', 'edit', id, '-s', 'In Progress']],
};

export async function run(): Promise<void> {
  const peer = join(install('peer', PEER), 'backlog.md', 'cli.js');
  console.log(`Times as fast as ${PEER} (our ms / its ms), then our peak MB / its:`);
  console.table(Object.fromEntries(BOARDS.map(([size, age]) => [`${size} ${age}`, compare(peer, size, age)])));
}

function compare(peer: string, size: number, age: Age): Record<string, string> {
  const [ourRoot, peerRoot] = [makeBoard(size, age), makeBacklog(peer, size, age)];
  const row: Record<string, string> = {};
  for (const [name, [ours, theirs]] of Object.entries(COMMANDS)) {
    const pair: Invocation[] = [
      { cwd: ourRoot, args: (round) => [BIN, ...ours(String(size - round))] },
      { cwd: peerRoot, args: (round) => [peer, ...theirs(String(size - round))] },
    ];
    const [ourMs = 0, peerMs = 0, bareMs = 0] = timeProcesses(ROUNDS, [...pair, BARE_NODE]);
    const memory = pair.map((invocation) => peakMegabytes(invocation, ROUNDS + 1));
    row['node -e 0'] ??= `${bareMs.toFixed(0)} ms, ${peakMegabytes(BARE_NODE, 0)} MB`;
    row[name] = `${(peerMs / ourMs).toFixed(1)}x (${ourMs.toFixed(0)}/${peerMs.toFixed(0)}) ${memory.join('/')}`;
  }
  for (const root of [ourRoot, peerRoot]) removeExample(root);
  return row;
}

function makeBacklog(peer: string, size: number, age: Age): string {
  const root = makeExample();
  const quiet = ['--integration-mode', 'none', '--include-remote', 'false', '--auto-open-browser', 'false'];
  execFileSync(process.execPath, [peer, 'init', 'bench', '--defaults', ...quiet], { cwd: root, stdio: 'pipe' });
  const files = Array.from({ length: size }, (_, index) => [
    `backlog/tasks/task-${index + 1} - Task-${index + 1}.md`,
    backlogTask(index + 1, isFinished(index, size, age)),
  ]);
  writeFiles(root, Object.fromEntries(files));
  return root;
}

function backlogTask(number: number, isDone: boolean): string {
  const criteria = isDone
    ? finishedTask('TASK-001').criteria.map(({ text }, index) => `- [x] #${index + 1} ${text}`)
    : [];
  return `---
id: TASK-${number}
title: Task ${number}
status: ${isDone ? 'Done' : 'To Do'}
assignee: []
created_date: '2026-01-01 12:00'
labels: []
dependencies: []
ordinal: ${number * 1000}
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
${DESCRIPTION}
<!-- SECTION:DESCRIPTION:END -->
${isDone ? `\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n${criteria.join('\n')}\n<!-- AC:END -->\n` : ''}`;
}
