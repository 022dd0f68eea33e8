import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { errorMessage } from '../system/errors.ts';
import { readTextFile } from '../system/text-input.ts';
import { readBacklogTask } from './backlog-task.ts';
import { type Entry, knownStatus, type Status } from './entry.ts';
import { MOST_BYTES, MOST_TASK_FILE_BYTES } from './limits.ts';
import type { Notes } from './notes.ts';
import { broken, parseShape, REPAIR_HINT } from './parsing.ts';

/** Some folders decide the status of what is in them. The archive goes last, since its ids may be in use again. */
const FOLDERS: [name: string, status?: Status][] = [
  ['tasks'],
  ['completed', 'done'],
  ['drafts', 'deferred'],
  ['archive/tasks', 'cancelled'],
  ['archive/drafts', 'cancelled'],
];
const TASK_FILE_NAME = /^[\w-]+-\d/;

const configShape = z.object({ statuses: z.array(z.coerce.string()).nullish() }).nullable();

/** The folder that holds `tasks`, or one that holds task files itself. */
export function readBacklogFolder(folder: string, notes: Notes): Entry[] {
  const isWhole = isBacklogFolder(folder);
  const statuses = readStatuses(isWhole ? folder : dirname(resolve(folder)));
  const own = FOLDERS.find(([name]) => name === basename(resolve(folder)))?.[1];
  const entries: Entry[] = [];
  let size = 0;
  for (const [name, status] of isWhole ? FOLDERS : [['', own] as const]) {
    const meaning = (word: string): Status | undefined => status ?? statuses.get(word.toLowerCase());
    for (const file of markdownFiles(join(folder, name))) {
      const isNamedAsTask = TASK_FILE_NAME.test(basename(file));
      const text =
        isNamedAsTask || statSync(file).size > 0 ? readTextFile(file, 'file', MOST_TASK_FILE_BYTES, REPAIR_HINT) : '';
      size += text.length;
      if (size > MOST_BYTES) throw broken(folder, `its tasks are larger than the limit of ${MOST_BYTES / 2 ** 20} MB`);
      if (isNamedAsTask || text.startsWith('---')) entries.push(readBacklogTask(text, file, meaning, notes));
      else notes.add('notATask', file);
    }
  }
  return withCurrentPrefix(entries);
}

export function isBacklogFolder(folder: string): boolean {
  return (
    FOLDERS.some(([name]) => holdsTaskFiles(join(folder, name))) ||
    ['config.yml', 'tasks'].every((name) => existsSync(join(folder, name)))
  );
}

export function holdsTaskFiles(folder: string): boolean {
  return namesIn(folder).some((name) => TASK_FILE_NAME.test(name) && isMarkdown(name));
}

/** By the numbers in their names, so that task 2 gets its id before task 10. */
function markdownFiles(folder: string): string[] {
  return namesIn(folder)
    .filter(isMarkdown)
    .map((name) => ({ name, key: name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(9, '0')) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ name }) => join(folder, name));
}

function namesIn(folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter(
      (file) =>
        file.isFile() ||
        (file.isSymbolicLink() && statSync(join(folder, file.name), { throwIfNoEntry: false })?.isFile() !== false),
    )
    .map(({ name }) => name);
}

function isMarkdown(name: string): boolean {
  return /^[^.].*\.md$/i.test(name);
}

/** The project's own columns. Where none is called done, the last one is. */
function readStatuses(folder: string): Map<string, Status> {
  const file = join(folder, 'config.yml');
  if (!existsSync(file)) return new Map();
  const words = parseShape(configShape, readYaml(file), file)?.statuses ?? [];
  const hasDone = words.some((word) => knownStatus(word) === 'done');
  const last = hasDone ? -1 : words.findLastIndex((word) => knownStatus(word) !== 'cancelled');
  const byPosition = (index: number): Status => (index === 0 ? 'todo' : index === last ? 'done' : 'started');
  return new Map(words.map((word, index) => [word.toLowerCase(), knownStatus(word) ?? byPosition(index)]));
}

function readYaml(file: string): unknown {
  const text = readTextFile(file, 'file', MOST_TASK_FILE_BYTES, REPAIR_HINT);
  try {
    // Backlog.md reads this file line by line, so its other lines need not be YAML.
    return parse(
      text.replace(/^(?!statuses *:)[^\s#-].*(?:\n(?:[ \t]|- ).*)*/gm, (field) => field.replace(/.+/g, '')),
      { logLevel: 'error' },
    );
  } catch (error) {
    throw broken(file, errorMessage(error).replace(/:?\n.*/s, ''));
  }
}

/** After a project has changed its prefix, older files still say `task-7`, or only `7`, for `BACK-7`. */
function withCurrentPrefix(entries: Entry[]): Entry[] {
  const ids = new Set(entries.map(({ id }) => id));
  const prefix = entries.find(({ id }) => !id.startsWith('DRAFT-'))?.id.replace(/[\d.]+$/, '') ?? '';
  const current = (id: string): string => {
    const renamed = id.replace(/^(?:TASK-)?(?=\d)/, () => prefix);
    return !ids.has(id) && ids.has(renamed) ? renamed : id;
  };
  return entries.map((entry) => ({ ...entry, parents: entry.parents.map(current), after: entry.after.map(current) }));
}
