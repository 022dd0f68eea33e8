import { setTimeout as sleep } from 'node:timers/promises';
import type { Task } from '../../core/schema.ts';
import { byUrgency, isUnfinished } from '../../core/task.ts';
import { openBoard, readCurrentTasks } from '../../store/read.ts';
import { errorHint, errorMessage } from '../../system/errors.ts';
import { tryAcquire } from '../../system/lock.ts';
import { endMarkedProcesses } from '../../system/strays.ts';
import type { Action } from '../action.ts';
import { jobFiles, WORKER_GRACE_MS, withdrawJob } from '../jobs/requests.ts';
import { prerequisiteFinder } from '../prerequisites.ts';
import { driveTask } from './driving.ts';
import { processMark, type Shift } from './shift.ts';

export interface Queue {
  /** Without ids: every task that can be worked on, now or before the queue runs dry. */
  ids?: string[];
  /** How many tasks are worked on at once. */
  jobs: number;
  finished: (action: Action) => void;
}

const LOOK_AGAIN_MS = 1000;

/** Drives tasks to their end, most urgent first. One that stops or is blocked holds up no other. */
export async function runQueue(shift: Shift, queue: Queue): Promise<void> {
  const { context } = shift;
  const before = await openBoard(context.place);
  for (const id of queue.ids ?? []) before.find(id);
  try {
    await shift.runner.requireReady(context.place.root);
  } catch (error) {
    for (const id of queue.ids ?? [undefined]) queue.finished(refusal(id, error));
    return;
  }

  const running = new Map<string, Promise<void>>();
  // A task is tried again only after a person's decision, which gives it a new epoch.
  const tried = new Map<string, number | undefined>();
  const start = (task: Task): void => {
    tried.set(task.id, task.epoch);
    const driven = driveTask(shift, task.id).catch((error) => refusal(task.id, error));
    running.set(
      task.id,
      driven.then(queue.finished).finally(() => running.delete(task.id)),
    );
  };
  const isDue = (task: Task): boolean => {
    if (queue.ids) return queue.ids.includes(task.id) && !tried.has(task.id);
    const isNew = !tried.has(task.id) || (tried.get(task.id) !== task.epoch && !running.has(task.id));
    return isNew && isUnfinished(task) && task.state !== 'human-test' && !task.stop;
  };
  for (;;) {
    const wasIdle = running.size === 0;
    const tasks = await readCurrentTasks(context.place, ...(queue.ids ?? []));
    const due = tasks.filter(isDue).sort(byUrgency);
    const unmet = prerequisiteFinder(context, tasks);
    const triedBefore = tried.size;
    for (const task of due) {
      if (running.size < queue.jobs && (task.state !== 'todo' || (await unmet(task).catch(() => [])).length === 0))
        start(task);
    }
    if (wasIdle && running.size === 0 && tried.size === triedBefore) {
      // One that was asked for by name gets its answer, even if that is only what it waits for.
      if (!queue.ids || !due[0]) return;
      start(due[0]);
    }
    const hasRoom = running.size < queue.jobs;
    if (running.size > 0)
      await Promise.race([...running.values(), ...(hasRoom ? [sleep(LOOK_AGAIN_MS, undefined, { ref: false })] : [])]);
  }
}

/**
 * Ends every agent and every check of this shift; their runs stay open for the next runner.
 * It never yields, or the loop would take their end for a failure and start them again.
 */
export function interrupt({ context: { place }, tasks }: Shift): void {
  for (const id of tasks) {
    endMarkedProcesses(processMark(place, id));
    withdrawJob(place, id);
  }
  const deadline = Date.now() + WORKER_GRACE_MS;
  for (const id of tasks) {
    while (!tryAcquire(jobFiles(place, id).lock) && Date.now() < deadline)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  }
}

function refusal(task: string | undefined, error: unknown): Action {
  return { action: 'blocked', task, error: errorMessage(error), hint: errorHint(error) };
}
