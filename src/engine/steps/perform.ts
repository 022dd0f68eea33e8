import type { Step } from '../../core/next-step.ts';
import type { Task } from '../../core/schema.ts';
import { findItem } from '../../core/task.ts';
import type { Event } from '../../core/transition.ts';
import type { Context } from '../context.ts';
import { check } from './checking.ts';
import { collect, mergeBase, mergeSubtask } from './collecting.ts';
import { dispatch } from './dispatching.ts';
import { publish } from './publishing.ts';
import { nameBranch, start } from './starting.ts';
import { tidySubtask } from './tidying.ts';

/** Each of these can be repeated: after a crash it looks at what is there, and goes on. */
export function perform(context: Context, task: Task, step: Step): Promise<Event> {
  switch (step.kind) {
    case 'start':
      return start(context, task, step.item);
    case 'branch':
      return nameBranch(context, task, step.item);
    case 'dispatch':
      return dispatch(context, task, step.orders);
    case 'collect':
      return collect(context, task, step.item);
    case 'merge':
      return mergeSubtask(context, task, step.item);
    case 'update':
      return mergeBase(context, task);
    case 'check':
    case 'prove':
      return check(context, task, step.item, step.kind === 'prove');
    case 'publish':
      return publish(context, task);
    case 'track':
      return import('../beads/tracking.ts').then(({ track }) => track(context, task));
    case 'cap':
      return Promise.resolve({ kind: 'stopped', item: task.id, stop: step.stop });
  }
}

/** Clears away what is no longer needed, only once the board has recorded that. */
export async function afterwards(context: Context, task: Task, event: Event): Promise<void> {
  if (event.kind !== 'merged') return;
  const subtask = findItem(task, event.item);
  if (subtask.state === 'done') await tidySubtask(context, task, subtask);
}
