import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Board, Task } from '../core/schema.ts';
import { FORMAT_VERSION } from '../store/format.ts';
import { boardFault } from '../store/validate.ts';
import { InputError } from '../system/errors.ts';
import { readTextInput } from '../system/text-input.ts';
import { holdsTaskFiles, isBacklogFolder, readBacklogFolder } from './backlog.ts';
import { readBacklogTask } from './backlog-task.ts';
import { isBeadsRecord, readBeadsLines, readBeadsList } from './beads.ts';
import type { Entry, Tracker } from './entry.ts';
import { MOST_BYTES, MOST_ITEMS } from './limits.ts';
import type { Notes } from './notes.ts';
import { broken, isRecord, parseJson, REPAIR_HINT } from './parsing.ts';
import { isTaskMaster, readTaskMaster } from './taskmaster.ts';

export type Source =
  { tracker: Exclude<Tracker, 'constellation'>; entries: Entry[] } | { tracker: 'constellation'; tasks: Task[] };

/** Where the trackers keep their tasks, seen from a repository's root or from their own folder. */
const USUAL_FILES = [
  '.beads/issues.jsonl',
  'issues.jsonl',
  '.taskmaster/tasks/tasks.json',
  'tasks/tasks.json',
  'tasks.json',
];
const USUAL_FOLDERS = ['backlog', '.backlog'];
const FORMATS_HINT =
  "Name a Beads export (`bd export`), Task Master's tasks.json, a Backlog.md folder, or the output of `constellation export`.";

/** Reads a file, a folder or stdin (`-`), and tells from the content whose it is. */
export async function readSource(path: string, notes: Notes): Promise<Source> {
  const found = path !== '-' && isFolder(path) ? sourceInFolder(path) : path;
  const source: Source =
    found !== '-' && isFolder(found)
      ? { tracker: 'backlog', entries: readBacklogFolder(found, notes) }
      : readText(await readTextInput(found, 'file', MOST_BYTES, REPAIR_HINT), found === '-' ? 'stdin' : found, notes);
  const count = 'tasks' in source ? source.tasks.length : source.entries.length;
  if (count > MOST_ITEMS) throw broken(path, `it holds ${count} tasks, and the limit is ${MOST_ITEMS}`);
  return source;
}

export function readText(text: string, file: string, notes: Notes): Source {
  const trimmed = text.trim();
  if (trimmed.startsWith('---'))
    return { tracker: 'backlog', entries: [readBacklogTask(text, file, () => undefined, notes)] };
  if (isOneIssueALine(trimmed)) return { tracker: 'beads', entries: readBeadsLines(text, file, notes) };
  if (!/^[[{]/.test(trimmed)) throw unknownFormat(file);
  const parsed = parseJson(text, file);
  const data = isRecord(parsed) && 'schema_version' in parsed && 'data' in parsed ? parsed.data : parsed;
  if (isRecord(data) && isExport(data)) return { tracker: 'constellation', tasks: readExport(data, file) };
  if (isRecord(data) && isTaskMaster(data))
    return { tracker: 'taskmaster', entries: readTaskMaster(data, file, notes) };
  const records = [data].flat();
  if (records.length > 0 && !records.some(isBeadsRecord)) throw unknownFormat(file);
  return { tracker: 'beads', entries: readBeadsList(records, file, notes) };
}

function sourceInFolder(folder: string): string {
  const found = [
    ...USUAL_FILES.map((name) => join(folder, name)).filter(existsSync),
    ...[...USUAL_FOLDERS.map((name) => join(folder, name)), folder].filter(isBacklogFolder),
  ];
  if (found.length > 1)
    throw new InputError(`${folder} holds several boards: ${found.join(', ')}.`, 'Import them one at a time.');
  if (!found[0] && !holdsTaskFiles(folder))
    throw new InputError(`${folder} holds no tasks that can be imported.`, FORMATS_HINT);
  return found[0] ?? folder;
}

/** Looks at both ends, so that a broken first line is still named as a line of an export. */
function isOneIssueALine(text: string): boolean {
  const lineEnd = text.indexOf('\n');
  if (lineEnd < 0) return false;
  return [text.slice(0, lineEnd), text.slice(text.lastIndexOf('\n') + 1)].some((line) => {
    try {
      return line.startsWith('{') && isBeadsRecord(parseJson(line, ''));
    } catch {
      return false;
    }
  });
}

/** An old Task Master file has a list of `tasks` too, but each has a status where ours has a state. */
function isExport({ version, tasks }: Record<string, unknown>): boolean {
  if (!Array.isArray(tasks)) return false;
  return tasks.length === 0 ? version !== undefined : tasks.some((task) => isRecord(task) && 'state' in task);
}

function readExport(data: Record<string, unknown>, file: string): Task[] {
  if (Number(data.version) > FORMAT_VERSION)
    throw new InputError(`${file} was exported by a newer Constellation.`, 'Upgrade Constellation.');
  const fault = boardFault(data);
  if (fault) throw broken(file, fault);
  return (data as Board).tasks;
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function unknownFormat(file: string): InputError {
  return new InputError(`${file} is in no format that can be imported.`, FORMATS_HINT);
}
