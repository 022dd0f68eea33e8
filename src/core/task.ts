import { UnknownId } from '../system/errors.ts';
import { criterionId, subtaskId } from './ids.ts';
import type { Board, Criterion, Item, Run, Subtask, Task } from './schema.ts';
import { PRIORITIES, type Priority, type WorkflowName } from './vocabulary.ts';

export interface TaskDraft {
  title: string;
  description: string;
  priority: Priority;
  workflow: WorkflowName;
  criteria: string[];
  issue?: Task['issue'];
  after?: string[];
  base?: string;
  noTests?: string;
}

export function newTask(id: string, draft: TaskDraft, now: string): Task {
  const { title, description, priority, criteria, ...rest } = draft;
  return {
    id,
    title,
    description,
    priority,
    state: 'todo',
    branch: null,
    ...rest,
    createdAt: now,
    updatedAt: now,
    criteria: criteria.map((text, index) => ({ ...newCriterion(criterionId(index + 1), text, 'new'), given: true })),
    subtasks: [],
    runs: [],
  };
}

export function newCriterion(id: string, text: string, kind: Criterion['kind']): Criterion {
  return { id, text, kind, status: 'pending', tests: [] };
}

/** Takes the task's next subtask id; the caller adds the subtask. */
export function newSubtask(task: Task, title: string): Subtask {
  task.lastSubtask = (task.lastSubtask ?? task.subtasks.length) + 1;
  const id = subtaskId(task.id, task.lastSubtask);
  return { id, title, description: '', state: 'todo', branch: null, files: [], criteria: [], after: [] };
}

export function findTask(board: Pick<Board, 'tasks'>, id: string): Task {
  const task = board.tasks.find((candidate) => candidate.id === id);
  if (!task) throw missingTask(id);
  return task;
}

export function missingTask(id: string): UnknownId {
  return new UnknownId(`There is no task ${id} on this board.`, '`constellation list` shows the tasks.', id);
}

export function findItem(task: Task, id: string): Item {
  const item = id === task.id ? task : task.subtasks.find((subtask) => subtask.id === id);
  if (!item)
    throw new UnknownId(`There is no subtask ${id}.`, `\`constellation show ${task.id}\` lists its subtasks.`, id);
  return item;
}

export function isSubtask(item: Item): item is Subtask {
  return 'files' in item;
}

export function criteriaOf(task: Task, item: Item): Criterion[] {
  return isSubtask(item) ? task.criteria.filter(({ id }) => item.criteria.includes(id)) : task.criteria;
}

export function isUnfinished(item: Pick<Item, 'state'>): boolean {
  return item.state !== 'done' && item.state !== 'cancelled';
}

/** The agents and the board are through with it, whether or not a person has accepted it. */
export function isDelivered({ state }: Task): boolean {
  return state === 'human-test' || state === 'done';
}

/** The subtasks that are still to be built or merged. */
export function pendingSubtasks(task: Task): Subtask[] {
  return task.subtasks.filter((subtask) => isUnfinished(subtask) && !subtask.bugIn);
}

/** For a stable sort: the most urgent first, and otherwise as they stand. */
export function byUrgency(a: Item, b: Item): number {
  return PRIORITIES.indexOf(a.priority ?? 'medium') - PRIORITIES.indexOf(b.priority ?? 'medium');
}

export function openRuns(task: Task, item?: Item): Run[] {
  return task.runs.filter((run) => run.status === 'open' && (!item || run.item === item.id));
}

/** What the task has cost in all its life. */
export function spending(task: Task): { runs: number; usd: number } {
  return { runs: task.runs.length, usd: task.runs.reduce((sum, run) => sum + (run.costUsd ?? 0), 0) };
}

/** Closes a run. What it left in its worktree is collected afterwards. */
export function endRun(run: Run, now: string): void {
  run.status = 'ended';
  run.endedAt = now;
}
