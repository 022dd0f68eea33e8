import type { Origin } from '../core/schema.ts';
import type { Priority } from '../core/vocabulary.ts';
import type { Notes } from './notes.ts';

export type Tracker = Origin['tracker'];

/** One task of another tracker, in our words but with that tracker's ids. */
export interface Entry {
  id: string;
  /** Where a person finds it: a file, and a line or path in it. */
  place: string;
  title: string;
  description: string;
  criteria: string[];
  priority: Priority;
  state: 'todo' | 'done' | 'cancelled';
  parents: string[];
  after: string[];
  createdAt?: string;
  updatedAt?: string;
}

/** `started` and `deferred` become `todo`, with a note. */
export type Status = Entry['state'] | 'started' | 'deferred';

const STATUS_WORDS: Record<Status, string[]> = {
  todo: ['', 'open', 'pending', 'todo', 'new', 'backlog', 'ready', 'blocked'],
  started: ['inprogress', 'doing', 'review', 'inreview', 'hooked'],
  deferred: ['deferred', 'pinned', 'draft', 'onhold'],
  done: ['done', 'closed', 'completed', 'complete'],
  cancelled: ['cancelled', 'canceled', 'wontdo', 'wontfix', 'rejected'],
};
const STATUSES = new Map(
  Object.entries(STATUS_WORDS).flatMap(([status, words]) => words.map((word) => [word, status as Status] as const)),
);

const PRIORITIES = new Map<string, Priority>([
  ['critical', 'critical'],
  ['high', 'high'],
  ['medium', 'medium'],
  ['low', 'low'],
  ['', 'medium'],
]);

export function knownStatus(word: string): Status | undefined {
  return STATUSES.get(bare(word));
}

/** `own` is what the word means in this project, where that is known. */
export function readState(word: string, place: string, notes: Notes, own?: Status): Entry['state'] {
  const status = own ?? knownStatus(word) ?? 'unknownStatus';
  if (status === 'todo' || status === 'done' || status === 'cancelled') return status;
  notes.add(status, `${place}: "${word}"`);
  return 'todo';
}

export function readPriority(word: string, place: string, notes: Notes): Priority {
  const priority = PRIORITIES.get(bare(word));
  if (!priority) notes.add('unknownPriority', `${place}: "${word}"`);
  return priority ?? 'medium';
}

/** A time with no zone is in UTC, as Backlog.md writes it. */
export function readTime(value: unknown): string | undefined {
  const written = typeof value === 'string' && /^\d{4}-\d\d-\d\d/.test(value);
  if (!written && !(value instanceof Date)) return undefined;
  const time = new Date(written ? value.replace(/^(.{10})[ T]([\d:.]+)$/, '$1T$2Z') : (value as Date));
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

function bare(word: string): string {
  return word.toLowerCase().replace(/[\s_'’-]/g, '');
}
