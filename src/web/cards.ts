import { basename } from 'node:path';
import { groupBy } from '../core/groups.ts';
import type { Criterion, Task } from '../core/schema.ts';
import { STATES, type State } from '../core/vocabulary.ts';
import type { Place } from '../store/locate.ts';
import { matcher } from '../views/filter.ts';
import {
  type Activity,
  activitiesOf,
  isActive,
  overview,
  proofOf,
  type Request,
  requestOf,
} from '../views/overview.ts';
import { first, type Page, type Part, pageOf, served } from './serving.ts';

export interface Card extends Pick<Task, 'id' | 'title' | 'state' | 'priority' | 'updatedAt'> {
  request: Pick<Request, 'kind' | 'reason'> | null;
  running: Part<Pick<Activity, 'agent' | 'retry' | 'startedAt'>>;
  criteria: Part<Criterion['status']>;
  proved: number;
}

export interface BoardView {
  project: string;
  /** Of the whole board; everything else is of the tasks that match the search. */
  total: number;
  matching: number;
  running: number;
  needsYou: Part<Card>;
  columns: (Part<Card> & { state: State })[];
}

export const GROUPS = ['needs-you', ...STATES] as const;
export type Group = (typeof GROUPS)[number];

const FIRST_REQUESTS = 6;
const FIRST_CARDS = 8;
const PAGE_SIZE = 50;
const MOST_STATUSES = 8;
const LONGEST_ON_CARD = 300;

export function boardView(place: Place, tasks: Task[], search: string): Promise<BoardView> {
  const matching = tasks.filter(matcher({ search }));
  const byState = groupBy(matching, ({ state }) => [state]);
  const active = matching.filter(isActive);
  const view: BoardView = {
    project: basename(place.root),
    total: tasks.length,
    matching: matching.length,
    running: active.filter((task) => activitiesOf(place, task).length > 0).length,
    needsYou: asCards(place, first(needingPerson(place, active), FIRST_REQUESTS)),
    columns: STATES.map((state) => ({ state, ...asCards(place, first(byState.get(state) ?? [], FIRST_CARDS)) })),
  };
  return served(place, view, LONGEST_ON_CARD);
}

export function groupView(
  place: Place,
  tasks: Task[],
  group: Group,
  search: string,
  page: number,
): Promise<Page<Card>> {
  const members =
    group === 'needs-you' ? needingPerson(place, tasks.filter(isActive)) : tasks.filter(({ state }) => state === group);
  return served(place, asCards(place, pageOf(members.filter(matcher({ search })), PAGE_SIZE, page)), LONGEST_ON_CARD);
}

export function cardOf(place: Place, task: Task): Card {
  const { id, title, state, priority, updatedAt } = task;
  const request = requestOf(place, task);
  const statuses = task.criteria.map(({ status }) => status);
  const running = activitiesOf(place, task).map(({ agent, retry, startedAt }) => ({ agent, retry, startedAt }));
  return {
    id,
    title,
    state,
    priority,
    updatedAt,
    request: request && { kind: request.kind, reason: request.reason },
    running: first(running, 1),
    criteria: first(statuses, MOST_STATUSES),
    proved: proofOf(task.criteria).proved ?? 0,
  };
}

/** In the overview's order. */
function needingPerson(place: Place, tasks: Task[]): Task[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  return overview(place, tasks).needsPerson.flatMap(({ task }) => byId.get(task) ?? []);
}

function asCards<List extends Part<Task>>(place: Place, list: List): Omit<List, 'entries'> & Part<Card> {
  return { ...list, entries: list.entries.map((task) => cardOf(place, task)) };
}
