import { decide } from '../../core/decisions.ts';
import { type Feature, mirror, originIn } from '../../core/mirror.ts';
import { asMission } from '../../core/mission.ts';
import { findByBeadsId } from '../../core/origins.ts';
import type { Board, Task } from '../../core/schema.ts';
import { findTask, newTask } from '../../core/task.ts';
import { trackedFeature } from '../../core/tracking.ts';
import { placeItems } from '../../core/waiting.ts';
import { currentStage } from '../../core/workflows.ts';
import type { BoardLines } from '../../store/lines.ts';
import type { Place } from '../../store/locate.ts';
import { takeTaskId } from '../../store/numbering.ts';
import { readBoard } from '../../store/read.ts';
import { updateBoard } from '../../store/write.ts';
import { Blocked, InputError } from '../../system/errors.ts';
import { listIssues, showIssue } from '../../trackers/bd.ts';
import { featureOf, treeOf } from '../../trackers/bd-tree.ts';
import { isBegun } from '../../trackers/plan.ts';

/** Mirrors a Beads feature as a mission, once however often it is called, and returns the task's id. */
export async function linkFeature(place: Place, id: string): Promise<string> {
  const known = taskFor(await readBoard(place), id);
  if (known && trackedFeature(known) && currentStage(known)) return known.id;
  const feature = featureOf(treeOf(await showIssue(place.root, id), await listIssues(place.root)));
  let linked!: Task;
  await updateBoard(place, (board) => {
    // Asked again under the lock: another call may have been reading the same feature.
    const before = taskFor(board, id);
    linked = link(place, board, before, feature);
    return linked === before ? [] : [linked];
  });
  return linked.id;
}

/** The feature's own task, or else the mission under way that has the issue among its subtasks. */
function taskFor(board: Board, id: string): Task | undefined {
  const found = findByBeadsId(board, id);
  if (!found) return undefined;
  const task = findTask(board, found.task);
  return found.item === task.id || (trackedFeature(task) && currentStage(task)) ? task : undefined;
}

function link(place: Place, board: BoardLines, before: Task | undefined, feature: Feature): Task {
  const hasWork = !feature.finished && feature.descendants.some(({ finished }) => !finished);
  const isFresh = before && (before.state === 'todo' || !(before.told || isBegun(before)));
  // A task that is done takes no more work: what was added to its feature since becomes a new one.
  if (before && !isFresh && !(before.state === 'done' && hasWork)) return goOnWith(before, feature);
  if (!hasWork) throw nothingToDo(feature);
  requireNoRival(board, feature);
  const { title, description, priority } = feature;
  const draft = { title, description, priority, workflow: 'mission' as const, criteria: [] };
  const task = isFresh ? before : newTask(takeTaskId(place, board), draft, new Date().toISOString());
  const after = prerequisites(board, task, feature);
  return asMission(mirrored({ ...task, state: 'todo', cancelledIn: undefined, after }, feature));
}

function goOnWith(before: Task, feature: Feature): Task {
  const task = asMission(before);
  const hasNews = task.state === 'human-test' && feature.descendants.some(({ finished }) => !finished);
  return hasNews || !trackedFeature(task) ? mirrored(task, feature) : task;
}

function mirrored(before: Task, feature: Feature): Task {
  return decide(before, (task) => {
    task.origin = originIn(task, feature.id);
    task.told ??= 'open';
    mirror(task, feature);
  });
}

/**
 * Beads knows better than an old import which blockers are open. But it does not know that the work on a closed one
 * may still wait in a pull request.
 */
function prerequisites({ tasks }: Board, task: Task, feature: Feature): string[] | undefined {
  const blockers = new Set(
    [feature, ...feature.descendants].flatMap((issue) => (issue.finished ? [] : issue.blockers)),
  );
  const others = [...placeItems(tasks).values()].filter((other) => other.task.id !== task.id);
  const after = others.flatMap(({ task: holder, item: { id, origin } }) => {
    if (origin?.tracker !== 'beads') return task.after?.includes(id) ? id : [];
    return holder.state === 'human-test' && blockers.has(origin.id) ? holder.id : [];
  });
  return after.length > 0 ? [...new Set(after)] : undefined;
}

/** Two tasks must not build the same issue. */
function requireNoRival({ tasks }: Board, feature: Feature): void {
  const open = new Set([feature, ...feature.descendants].filter(({ finished }) => !finished).map(({ id }) => id));
  for (const task of tasks.filter((other) => currentStage(other))) {
    const shared = [task, ...task.subtasks].find(({ origin }) => origin?.tracker === 'beads' && open.has(origin.id));
    if (!shared) continue;
    throw new Blocked(
      `${shared.origin?.id} is already being built as ${shared.id}.`,
      `Finish ${task.id} first, or run \`constellation cancel ${task.id}\`.`,
    );
  }
}

function nothingToDo({ id, finished }: Feature): InputError {
  return finished
    ? new InputError(`${id} is closed in Beads.`, `To work on it again, run \`bd reopen ${id}\`.`)
    : new InputError(
        `${id} has no open children in Beads, and a mission works through those.`,
        `Add them with \`bd create --parent ${id} --title ...\`.`,
      );
}
