import { type BeadsIssue, beadsIssue, impliedParent, issueContent, issueStatus, linkedIds } from './beads-issue.ts';
import { type Entry, readState, readTime } from './entry.ts';
import type { Notes } from './notes.ts';
import { isRecord, parseJson, parseShape } from './parsing.ts';

const UNREAD_FIELDS = ['assignee', 'labels', 'comments', 'close_reason', 'external_ref', 'due_at'];
const READ_LINKS = ['blocks', 'parent-child'];

/** What `bd export` writes: one issue on each line. */
export function readBeadsLines(text: string, file: string, notes: Notes): Entry[] {
  return readIssues(linesOf(text, file), notes);
}

/** What `bd list --json` and `bd show --json` print. */
export function readBeadsList(records: unknown[], file: string, notes: Notes): Entry[] {
  return readIssues(
    records.map((record, index) => [record, `${file}, issue ${index + 1}`]),
    notes,
  );
}

export function isBeadsRecord(record: unknown): boolean {
  return (
    isRecord(record) &&
    !('subtasks' in record) &&
    ('_type' in record || (typeof record.id === 'string' && 'title' in record))
  );
}

function* linesOf(text: string, file: string): Iterable<[unknown, string]> {
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim()) yield [parseJson(line, file, index + 1), `${file}, line ${index + 1}`];
  }
}

function readIssues(records: Iterable<[record: unknown, place: string]>, notes: Notes): Entry[] {
  const entries = new Map<string, Entry>();
  for (const [record, place] of records) {
    if (isRecord(record) && ((record._type ?? 'issue') !== 'issue' || record.status === 'tombstone')) {
      notes.add('notATask', `${place}: ${JSON.stringify(record.status ?? record._type)}`);
      continue;
    }
    const entry = toEntry(parseShape(beadsIssue, record, place), place, notes);
    notes.leaveOut(record, UNREAD_FIELDS);
    // A merge of two exports leaves both versions of an issue.
    const twin = entries.get(entry.id);
    if (twin) notes.add('repeated', `${place}: ${entry.id}`);
    if ((twin?.updatedAt ?? '') <= (entry.updatedAt ?? '')) entries.set(entry.id, entry);
  }
  for (const { id, parents } of entries.values()) {
    const stem = impliedParent(id);
    if (parents.length === 0 && stem && entries.has(stem)) parents.push(stem);
  }
  return [...entries.values()];
}

function toEntry(issue: BeadsIssue, place: string, notes: Notes): Entry {
  const { title, description, criteria, priority } = issueContent(issue);
  for (const { id, type } of issue.dependencies ?? []) {
    if (type && !READ_LINKS.includes(type)) notes.add('otherLink', `${issue.id} ${type} ${id}`);
  }
  return {
    id: issue.id,
    place,
    title,
    description,
    criteria,
    priority,
    state: readState(issueStatus(issue), `${place} (${issue.id})`, notes),
    parents: [...(issue.parent ? [issue.parent] : []), ...linkedIds(issue, 'parent-child')],
    after: linkedIds(issue, 'blocks'),
    createdAt: readTime(issue.created_at),
    updatedAt: readTime(issue.updated_at),
  };
}
