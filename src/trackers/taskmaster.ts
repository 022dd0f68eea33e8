import * as z from 'zod';
import { type Entry, readPriority, readState, readTime } from './entry.ts';
import type { Notes } from './notes.ts';
import { isRecord, parseShape } from './parsing.ts';
import { listEntries, prose, sections } from './text.ts';

const UNREAD_FIELDS = ['assignee', 'tags', 'complexity'];

const text = z.string().nullish();
const id = z.union([z.number(), z.string().trim().min(1)], 'expected a number or a string').transform(String);

const taskShape = z.object({
  id,
  title: z.string(),
  description: text,
  details: text,
  testStrategy: text,
  acceptanceCriteria: z.union([text, z.array(z.string())]).optional(),
  status: text,
  priority: text,
  dependencies: z.array(id).nullish(),
  subtasks: z.array(z.unknown()).nullish(),
  updatedAt: z.unknown().optional(),
});
const tagShape = z.object({ tasks: z.array(z.unknown()), metadata: z.unknown().optional() });

type Source = z.infer<typeof taskShape>;

/** An old file is what Task Master itself makes of it: the tag `master`. So its tasks keep their ids. */
export function readTaskMaster(data: Record<string, unknown>, file: string, notes: Notes): Entry[] {
  const tags = Array.isArray(data.tasks) ? { master: data } : data;
  return Object.entries(tags).flatMap(([tag, content]) => {
    if (!isRecord(content) || !('tasks' in content)) {
      notes.add('notATask', `${file}: "${tag}"`);
      return [];
    }
    const { tasks, metadata } = parseShape(tagShape, content, `${file}, tag ${tag}`);
    const createdAt = readTime(isRecord(metadata) && metadata.created);
    return tasks.flatMap((task, index) => readTask(task, { tag, createdAt }, `${file}, ${tag}.tasks[${index}]`, notes));
  });
}

export function isTaskMaster(data: Record<string, unknown>): boolean {
  return [data, ...Object.values(data)].some((content) => isRecord(content) && Array.isArray(content.tasks));
}

interface Tag {
  tag: string;
  createdAt?: string;
}

function readTask(record: unknown, { tag, createdAt }: Tag, place: string, notes: Notes): Entry[] {
  const read = (data: unknown, at: string): Source => {
    const source = parseShape(taskShape, data, at);
    notes.leaveOut(data, UNREAD_FIELDS);
    return source;
  };
  const entry = (source: Source, at: string, number: string, after: string[]): Entry => ({
    id: `${tag}:${number}`,
    place: at,
    title: source.title,
    description: sections(source.description, { Details: source.details }),
    criteria: [source.acceptanceCriteria, source.testStrategy].flat().flatMap((list) => listEntries(prose(list))),
    priority: readPriority(source.priority ?? task.priority ?? '', at, notes),
    state: readState(source.status ?? '', at, notes),
    parents: source === task ? [] : [`${tag}:${task.id}`],
    after: after.map((other) => `${tag}:${other}`),
    createdAt,
    updatedAt: readTime(source.updatedAt),
  });
  const task = read(record, place);
  const placeOf = (index: number): string => `${place}.subtasks[${index}]`;
  const subtasks = (task.subtasks ?? []).map((subtask, index) => read(subtask, placeOf(index)));
  const dotted = (number: string): string => (number.includes('.') ? number : `${task.id}.${number}`);
  const siblings = new Set(subtasks.map((subtask) => dotted(subtask.id)));
  // A subtask's bare number means a sibling where there is one, and otherwise a task.
  const resolve = (subtask: Source): string[] =>
    (subtask.dependencies ?? []).map((other) => (siblings.has(dotted(other)) ? dotted(other) : other));
  return [
    entry(task, place, task.id, task.dependencies ?? []),
    ...subtasks.map((subtask, index) => entry(subtask, placeOf(index), dotted(subtask.id), resolve(subtask))),
  ];
}
