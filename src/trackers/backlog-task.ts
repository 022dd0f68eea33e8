import * as z from 'zod';
import { errorMessage } from '../system/errors.ts';
import { splitFrontMatter } from '../system/front-matter.ts';
import { type Entry, readPriority, readState, readTime, type Status } from './entry.ts';
import type { Notes } from './notes.ts';
import { broken, parseShape } from './parsing.ts';
import { listEntries } from './text.ts';

const UNREAD_FIELDS = ['assignee', 'labels', 'milestone', 'references', 'documentation'];

/** The lines of a field that names people. */
const PEOPLE = /^(?:assignee|reporter) *:.*(?:\n(?:[ \t]|- ).*)*/gm;
const MARKED_CRITERIA = /^(?:#+ *Acceptance Criteria.*\n+)?<!-- AC:BEGIN -->([\s\S]*?)<!-- AC:END -->/im;
const HEADED_CRITERIA = /^## *Acceptance Criteria.*((?:\n(?!##? ).*)*)/im;
const MARKER = /^<!-- [A-Z_:]+:(?:BEGIN|END) -->[ \t]*\n?/gm;

const scalar = z.union([z.string(), z.number(), z.boolean(), z.date()], 'expected a line of text').transform(asWritten);

const frontMatter = z.object({
  id: scalar.pipe(z.string().min(1)),
  title: scalar,
  status: scalar.nullish(),
  priority: scalar.nullish(),
  parent_task_id: scalar.nullish(),
  dependencies: z
    .union([z.array(scalar), scalar.transform((ids) => ids.split(','))], 'expected a list of ids')
    .nullish(),
  created_date: z.unknown().optional(),
  updated_date: z.unknown().optional(),
});

/** `meaning` says what a status means in this project and folder, where that is known. */
export function readBacklogTask(
  text: string,
  file: string,
  meaning: (status: string) => Status | undefined,
  notes: Notes,
): Entry {
  const { data, content } = split(text, file);
  const task = parseShape(frontMatter, data, file);
  notes.leaveOut(data, UNREAD_FIELDS);
  const criteria = MARKED_CRITERIA.exec(content) ?? HEADED_CRITERIA.exec(content);
  const rest = criteria
    ? content.slice(0, criteria.index) + content.slice(criteria.index + criteria[0].length).trimStart()
    : content;
  return {
    id: canonicalId(task.id),
    place: file,
    title: task.title,
    description: rest
      .replace(MARKER, '')
      .trim()
      .replace(/^## *Description *$/im, (heading, at) => (at === 0 ? '' : heading))
      .trim(),
    criteria: listEntries(criteria?.[1]?.replace(MARKER, '') ?? '').map((criterion) =>
      criterion.replace(/^#\d+ +/, ''),
    ),
    priority: readPriority(task.priority ?? '', file, notes),
    state: readState(task.status ?? '', file, notes, meaning(task.status ?? '')),
    parents: task.parent_task_id ? [canonicalId(task.parent_task_id)] : [],
    after: (task.dependencies ?? []).map(canonicalId).filter(Boolean),
    createdAt: readTime(task.created_date),
    updatedAt: readTime(task.updated_date),
  };
}

function split(text: string, file: string): ReturnType<typeof splitFrontMatter> {
  if (!text.trimStart().startsWith('---')) throw broken(`${file}, line 1`, 'it has no front matter');
  const start = text.indexOf('---');
  const end = Math.max(text.indexOf('\n---', start), start);
  // Backlog.md reads `assignee: @name`, which is not YAML.
  const head = text.slice(start, end).replace(PEOPLE, (field) => field.replace(/([:,[-] *)@/g, '$1'));
  try {
    return splitFrontMatter(head + text.slice(end));
  } catch (error) {
    const { mark, reason = errorMessage(error) } = error as { mark?: { line: number }; reason?: string };
    throw broken(`${file}, line ${(mark?.line ?? 0) + text.slice(0, start).split('\n').length}`, reason);
  }
}

/** Backlog.md takes `task-007` and `TASK-7` for the same id. */
function canonicalId(id: string): string {
  return id
    .trim()
    .toUpperCase()
    .replace(/(?<!\d)0+(?=\d)/g, '');
}

/** YAML takes a title such as `2024` or `2024-05-01` for something other than text. */
function asWritten(value: string | number | boolean | Date): string {
  return value instanceof Date ? value.toISOString().replace('T00:00:00.000Z', '') : String(value).trim();
}
