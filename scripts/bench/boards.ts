import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { taskId } from '../../src/core/ids.ts';
import type { Task } from '../../src/core/schema.ts';
import { newTask } from '../../src/core/task.ts';
import { locate } from '../../src/store/locate.ts';
import { writeBoard } from '../../src/store/write.ts';
import { makeExample } from '../demo/example.ts';
import { board, orchestrate } from '../demo/orchestrate.ts';
import { play, REQUEST } from '../demo/scripted-agents.ts';

/** On a `used` board, the first nine tasks in ten have been through the whole pipeline. */
export type Age = 'fresh' | 'used';

export const DESCRIPTION = 'A description of three hundred characters. '.repeat(7);

let finished: string | undefined;

/** The example repository with a board of this size. Returns its root. */
export function makeBoard(size: number, age: Age): string {
  const root = makeExample();
  board(root, 'init');
  const draft = { description: DESCRIPTION, priority: 'medium', workflow: 'pipeline' } as const;
  const tasks = Array.from({ length: size }, (_, index) => {
    const [id, title] = [taskId(index + 1), `Task ${index + 1}`];
    if (isFinished(index, size, age)) return { ...finishedTask(id), title, description: DESCRIPTION };
    return newTask(id, { ...draft, title, criteria: [] }, new Date().toISOString());
  });
  writeBoard(locate(root), { version: 1, tasks });
  return root;
}

export function isFinished(index: number, size: number, age: Age): boolean {
  return age === 'used' && index < size * 0.9;
}

export function removeExample(root: string): void {
  rmSync(dirname(root), { recursive: true });
}

/** A copy of what the demo's task, with its one retry, leaves on the board. */
export function finishedTask(id: string): Task {
  if (!finished) {
    const root = makeExample();
    board(root, 'init');
    board(root, 'create', '--title', REQUEST.title, '--desc', REQUEST.desc);
    orchestrate(root, '1', (dispatch) => play(dispatch, true));
    finished = board(root, 'move', '1', 'done', '--json');
    removeExample(root);
  }
  return JSON.parse(finished.replaceAll('TASK-001', id));
}
