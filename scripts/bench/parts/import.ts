import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeExample } from '../../demo/example.ts';
import { BIN, board } from '../../demo/orchestrate.ts';
import { DESCRIPTION, removeExample } from '../boards.ts';
import { elapsedMs } from '../timing.ts';

const CRITERION = 'It does what its title says';

/** In every source, one task in five is the parent of the next four, and each comes after the one five before it. */
const SOURCES: Record<string, (path: string, size: number) => void> = {
  Beads(path, size) {
    const issues = numbers(size).map((number) => ({
      id: `app-${number}`,
      title: `Task ${number}`,
      description: DESCRIPTION,
      acceptance_criteria: CRITERION,
      status: 'open',
      priority: number % 5,
      created_at: '2026-01-01T00:00:00Z',
      dependencies: [
        ...(number % 5 ? [{ depends_on_id: `app-${parentOf(number)}`, type: 'parent-child' }] : []),
        ...(number >= 5 ? [{ depends_on_id: `app-${number - 5}`, type: 'blocks' }] : []),
      ],
    }));
    writeFileSync(path, issues.map((issue) => JSON.stringify(issue)).join('\n'));
  },
  'Task Master'(path, size) {
    const text = { description: DESCRIPTION, testStrategy: CRITERION, status: 'pending' };
    const tasks = numbers(size / 5).map((id) => ({
      ...text,
      id,
      title: `Task ${id}`,
      dependencies: id ? [id - 1] : [],
      subtasks: [1, 2, 3, 4].map((part) => ({
        ...text,
        id: part,
        title: `Part ${part}`,
        dependencies: id ? [`${id - 1}.${part}`] : [],
      })),
    }));
    writeFileSync(path, JSON.stringify({ master: { tasks } }, null, 2));
  },
  'Backlog.md'(path, size) {
    mkdirSync(join(path, 'tasks'), { recursive: true });
    for (const number of numbers(size)) {
      const parent = number % 5 ? `parent_task_id: task-${parentOf(number)}\n` : '';
      const after = number >= 5 ? `task-${number - 5}` : '';
      const head = `id: task-${number}\ntitle: Task ${number}\nstatus: To Do\ncreated_date: '2026-01-01'\n${parent}dependencies: [${after}]`;
      const body = `## Description\n\n${DESCRIPTION}\n\n## Acceptance Criteria\n\n- [ ] #1 ${CRITERION}`;
      writeFileSync(join(path, 'tasks', `task-${number} - Task.md`), `---\n${head}\n---\n\n${body}\n`);
    }
  },
  export(path, size) {
    SOURCES.Beads?.(path, size);
    withBoard((root) => {
      board(root, 'import', path);
      writeFileSync(path, execFileSync(process.execPath, [BIN, 'export'], { cwd: root, maxBuffer: 2 ** 30 }));
    });
  },
};

export async function run(): Promise<void> {
  console.log('Seconds to import into an empty board, and to import the same again:');
  console.table(Object.fromEntries([10_000, 100_000].map((size) => [`${size} tasks`, timeImports(size)])));
}

/** Whole processes, for each format. */
function timeImports(size: number): Record<string, string> {
  const timeFormat = (write: (path: string, size: number) => void): string =>
    withBoard((root) => {
      const path = join(dirname(root), 'source');
      write(path, size);
      const seconds = (outcome: string): string =>
        (elapsedMs(() => importAll(root, path, outcome, size)) / 1000).toFixed(2);
      return `${seconds('added')}, ${seconds('unchanged')}`;
    });
  return Object.fromEntries(Object.entries(SOURCES).map(([format, write]) => [format, timeFormat(write)]));
}

function importAll(root: string, path: string, outcome: string, size: number): void {
  const count = JSON.parse(board(root, 'import', path, '--json'))[outcome];
  if (count !== size) throw new Error(`Expected ${size} tasks to be ${outcome}, and found ${count}`);
}

function withBoard<Result>(work: (root: string) => Result): Result {
  const root = makeExample();
  try {
    board(root, 'init');
    return work(root);
  } finally {
    removeExample(root);
  }
}

function numbers(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

function parentOf(number: number): number {
  return number - (number % 5);
}
