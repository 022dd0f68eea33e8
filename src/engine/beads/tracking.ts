import { some } from '../../core/phrases.ts';
import type { Task } from '../../core/schema.ts';
import { pendingSubtasks } from '../../core/task.ts';
import { awaitsChoice, chooseSubtask, isExchangeDue, trackedFeature } from '../../core/tracking.ts';
import { type Event, transition } from '../../core/transition.ts';
import { Blocked } from '../../system/errors.ts';
import { listBlockers, listIssues } from '../../trackers/bd.ts';
import { featureOf, holdsIn, treeOf } from '../../trackers/bd-tree.ts';
import type { Context } from '../context.ts';
import { fileBugs, tellStatuses } from './telling.ts';

const MOST_REASONS = 10;

/** One exchange with Beads: tells it what it has not heard, takes its news, and chooses the next subtask if one is due. */
export async function track(context: Context, task: Task): Promise<Event> {
  const { root } = context.place;
  const { limits } = context.settings;
  const id = trackedFeature(task);
  const issues = await listIssues(root);
  const top = issues.find((issue) => issue.id === id);
  if (!top) throw new Blocked(`Beads no longer has ${id}.`, bringBackOrCancel(task));
  const tree = treeOf(top, issues);
  const filed = await fileBugs(context, task, top, issues);
  const { told, refusals } = await tellStatuses(context, task, tree, issues);
  const feature = featureOf(tree);
  const event = { kind: 'tracked', item: task.id, feature, told, filed } as const;

  const after = transition(task, event, limits);
  if (awaitsChoice(task) && pendingSubtasks(after).length === 0 && !after.subtasks.some(({ head }) => head))
    throw new Blocked(`${id} has no open children left in Beads, and nothing was built.`, bringBackOrCancel(task));
  const holds = awaitsChoice(after) ? holdsIn(tree, await listBlockers(root)) : undefined;
  const next = holds && chooseSubtask(after, feature, new Set(holds.keys()));
  // News is recorded first; only an exchange that brings none has come to a standstill.
  if (next || !isExchangeDue(after) || JSON.stringify(after) !== JSON.stringify(task)) {
    for (const refusal of refusals) context.progress(refusal);
    return { ...event, next: next?.id };
  }
  if (!holds) {
    throw new Blocked(
      `The work is done, but ${id} cannot be closed in Beads. ${some(refusals, MOST_REASONS, ' ')}`,
      'Remove the cause in Beads, or close what is named yourself, then run the same command again.',
    );
  }
  const reasons = new Set(pendingSubtasks(after).flatMap(({ origin }) => holds.get(origin?.id ?? '') ?? []));
  throw new Blocked(
    `No open child of ${id} can start. ${some([...refusals, ...reasons], MOST_REASONS, ' ')}`,
    'In Beads, close the blockers, set those children to open or move them out of the feature. Then run the same command again.',
  );
}

function bringBackOrCancel(task: Task): string {
  return `Undo that in Beads, or run \`constellation cancel ${task.id}\`.`;
}
