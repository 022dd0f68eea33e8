import { criterionId } from './ids.ts';
import { enter, finishSplit } from './moves.ts';
import type { Origin, Subtask, Task } from './schema.ts';
import { newCriterion, newSubtask, pendingSubtasks } from './task.ts';
import type { Priority } from './vocabulary.ts';
import { currentStage, stageFor } from './workflows.ts';

export interface TrackedIssue {
  id: string;
  title: string;
  description: string;
  criteria: string[];
  priority: Priority;
  finished: boolean;
  blockers: string[];
}

export interface Feature extends TrackedIssue {
  /** The most urgent first. */
  descendants: TrackedIssue[];
}

/** Makes a draft's subtasks match the feature's descendants. Work that is under way is left as it is. */
export function mirror(task: Task, feature: Feature): void {
  const hadPending = pendingSubtasks(task).length > 0;
  const isBuilding = currentStage(task)?.splits && (hadPending || task.duty);
  // While an agent works on the merged whole, news can wait: the tracker is read again before the feature closes.
  if (!isBuilding && task.state !== 'todo' && task.state !== 'human-test') return;
  if (task.state === 'todo') {
    const { title, description, priority } = feature;
    Object.assign(task, { title, description, priority });
    adoptCriteria(task, feature.criteria);
  }
  mirrorDescendants(task, feature.descendants);
  if (task.state === 'todo') return;
  if (pendingSubtasks(task).length > 0) enter(task, task, stageFor('builder', task).state);
  else if (hadPending) finishSplit(task);
}

/** The origin of an issue from the same Beads project as the task. */
export function originIn(task: Task, id: string): Origin {
  return { ...task.origin, tracker: 'beads', id };
}

function mirrorDescendants(task: Task, issues: TrackedIssue[]): void {
  const mirrors = new Map(task.subtasks.flatMap((subtask) => (subtask.origin ? [[subtask.origin.id, subtask]] : [])));
  for (const { id, title } of issues.filter((issue) => !mirrors.has(issue.id))) {
    const subtask: Subtask = { ...newSubtask(task, title), origin: originIn(task, id), given: true };
    task.subtasks.push(subtask);
    mirrors.set(id, subtask);
  }
  const byId = new Map(issues.map((issue) => [issue.id, issue]));
  for (const [id, subtask] of mirrors) {
    const issue = byId.get(id);
    if (subtask.bugIn || isOurs(subtask, issue)) continue;
    if (issue) {
      follow(task, subtask, issue);
      subtask.after = issue.blockers.flatMap((blocker) => mirrors.get(blocker)?.id ?? []);
    } else if (subtask.state === 'todo') {
      // It was deleted, or moved out of the feature.
      subtask.state = 'cancelled';
    }
  }
}

/** It is being built, or has been and nobody has reopened it since. */
function isOurs({ state, head, told }: Subtask, issue?: TrackedIssue): boolean {
  if (state === 'todo' || state === 'cancelled') return false;
  if (state !== 'done') return true;
  return Boolean(head) && (told !== 'closed' || issue?.finished !== false);
}

function follow(
  task: Task,
  subtask: Subtask,
  { title, description, priority, criteria, finished }: TrackedIssue,
): void {
  Object.assign(subtask, { title, description, priority, state: finished ? 'done' : 'todo', branch: null });
  for (const key of ['head', 'worktree', 'retries', 'told'] as const) delete subtask[key];
  const earlier = subtask.criteria;
  subtask.criteria = adoptCriteria(task, finished ? [] : criteria);
  const dropped = earlier.filter((id) => !task.subtasks.some((other) => other.criteria.includes(id)));
  task.criteria = task.criteria.filter(({ id }) => !dropped.includes(id));
}

/** The ids of these criteria on the task, which gains those that it lacks. */
function adoptCriteria(task: Task, texts: string[]): string[] {
  return texts.map((text) => {
    const known = task.criteria.find((criterion) => criterion.text === text);
    if (known) return known.id;
    const highest = task.criteria.reduce((most, { id }) => Math.max(most, Number(id.replace(/\D/g, ''))), 0);
    const id = criterionId(highest + 1);
    task.criteria.push({ ...newCriterion(id, text, 'new'), given: true });
    return id;
  });
}
