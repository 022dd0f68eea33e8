import type { Criterion, Task } from '../core/schema.ts';
import { isUnfinished, openRuns } from '../core/task.ts';
import { type Agent, type Duty, type Model, STATES, type State } from '../core/vocabulary.ts';
import type { Place } from '../store/locate.ts';
import { stallOf } from '../store/stalls.ts';
import { driveCommand, personCommand } from './commands.ts';

export interface Overview {
  total: number;
  counts: Record<State, number>;
  /** Acceptances last, since work stands still on the others. */
  needsPerson: Request[];
  running: Activity[];
  /** Begun, with nothing running and nothing to decide. */
  idle: Idle[];
}

export interface Request {
  task: string;
  title: string;
  kind: 'stop' | 'stall' | 'acceptance';
  reason: string;
  command: string;
  /** The other answer, where there are two. */
  otherwise?: string;
  since: string;
  /** What an acceptance can rest on. */
  proof?: Proof;
}

/** How many criteria have each status. */
export type Proof = Partial<Record<Criterion['status'], number>>;

/** An agent's open run, or a duty of the board's own. */
export interface Activity {
  /** The task or subtask. */
  task: string;
  title: string;
  state: State;
  agent: Agent | 'board';
  startedAt: string;
  run?: string;
  model?: Model;
  retry?: number;
  duty?: Duty;
}

export interface Idle {
  task: string;
  title: string;
  state: State;
  command: string;
}

/** One pass. Tasks that are not `isActive` are only counted, so they may be given in `dormant`, by their states. */
export function overview(place: Place, tasks: Task[], dormant: State[] = []): Overview {
  const counts = Object.fromEntries(STATES.map((state) => [state, 0])) as Overview['counts'];
  const requests: Record<Request['kind'], Request[]> = { stop: [], stall: [], acceptance: [] };
  const running: Activity[] = [];
  const idle: Idle[] = [];
  for (const state of dormant) counts[state]++;
  for (const task of tasks) {
    counts[task.state]++;
    if (!isActive(task)) continue;
    const request = requestOf(place, task);
    if (request) requests[request.kind].push(request);
    const activities = activitiesOf(place, task);
    running.push(...activities);
    if (!request && activities.length === 0)
      idle.push({ task: task.id, title: task.title, state: task.state, command: driveCommand(place, task.id) });
  }
  const needsPerson = [...requests.stop, ...requests.stall, ...requests.acceptance];
  return { total: tasks.length + dormant.length, counts, needsPerson, running, idle };
}

/** Of a task or of its line: begun or stopped, and not finished. */
export function isActive(task: { state: State; stop?: unknown }): boolean {
  return task.state === 'todo' ? Boolean(task.stop) : isUnfinished(task);
}

/** What the task wants of a person, if anything. */
export function requestOf(place: Place, task: Task): Request | null {
  const { id, title, state, stop, updatedAt: since } = task;
  if (stop && isUnfinished(task)) {
    const command = personCommand(place, 'resume', id, ...(stop.asks ? ['--note', stop.asks] : []));
    return { task: id, title, kind: 'stop', reason: stop.reason, command, since };
  }
  if (state !== 'human-test') {
    const reason = isActive(task) && stallOf(place, id);
    return reason ? { task: id, title, kind: 'stall', reason, command: driveCommand(place, id), since } : null;
  }
  return {
    task: id,
    title,
    kind: 'acceptance',
    reason: `Try ${task.pr?.draft ? 'the draft ' : ''}${task.pr?.url ?? task.branch ?? 'it'}, then accept or reject it.`,
    command: personCommand(place, 'move', id, 'done'),
    otherwise: personCommand(place, 'reject', id, '--note', 'what is wrong'),
    since,
    proof: proofOf(task.criteria),
  };
}

export function proofOf(criteria: Criterion[]): Proof {
  const proof: Proof = {};
  for (const { status } of criteria) proof[status] = (proof[status] ?? 0) + 1;
  return proof;
}

export function activitiesOf(place: Place, task: Task): Activity[] {
  const duties = (task.stop ? [] : [task, ...task.subtasks]).flatMap(({ id, title, state, duty }): Activity[] =>
    duty ? [{ task: id, title, state, agent: 'board', startedAt: task.updatedAt, duty }] : [],
  );
  const runs = openRuns(task).map(({ id, item, agent, model, retry, startedAt }): Activity => {
    const { title, state } = task.subtasks.find((subtask) => subtask.id === item) ?? task;
    return { task: item, title, state, agent, startedAt, run: id, model, retry: retry?.cycle };
  });
  const activities = [...duties, ...runs];
  return activities.length > 0 && stallOf(place, task.id) ? [] : activities;
}
