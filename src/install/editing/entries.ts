import { isDeepStrictEqual } from 'node:util';
import { Blocked } from '../../system/errors.ts';
import { type SettingsDocument, unusable } from './document.ts';
import { isEmpty, isTable, type Path, valueAt } from './format.ts';

/** Something of ours in a settings file. */
export interface Entry {
  /** The value of the key at `path`, an item of the list there, or an item that stands in a group: `{hooks: [value]}`. */
  kind: 'key' | 'item' | 'grouped';
  path: string[];
  value: unknown;
  /** Knows ours, also as another installation or other options wrote it. */
  owns(value: unknown): boolean;
}

export interface Found {
  path: Path;
  value: unknown;
}

/** The keys that start our program. Any other key that an entry has is the user's to change. */
const COMMAND_KEYS = ['command', 'args'];

export function findEntry(document: SettingsDocument, { kind, path, owns }: Entry): Found[] {
  const items = kind === 'key' ? [{ path, value: document.at(path) }] : itemsAt(document, path);
  const candidates = kind === 'grouped' ? items.flatMap((group) => itemsAt(document, [...group.path, 'hooks'])) : items;
  return candidates.filter(({ value }) => owns(value));
}

/** An entry that is there already is brought up to date where it stands. */
export function putEntry(document: SettingsDocument, entry: Entry, force: boolean): void {
  const obstacle = obstacleTo(document, entry);
  if (obstacle) throw unusable(document.file, obstacle);
  const found = findEntry(document, entry);
  for (const { path } of found) update(document, path, entry.value);
  if (found.length > 0) return;

  if (entry.kind === 'key' && document.at(entry.path) !== undefined) {
    if (!force) throw taken(document.file, entry.path);
    document.remove(entry.path, () => true);
  }
  const end = entry.kind === 'key' ? [] : [itemsAt(document, entry.path).length];
  document.add([...entry.path, ...end], entry.kind === 'grouped' ? { hooks: [entry.value] } : entry.value);
}

/** What was there before us stays: an equal item, and a list or table that was empty. `earlier` is the file as it was then. */
export function removeEntry(document: SettingsDocument, entry: Entry, earlier: unknown): void {
  const usersOwn = [valueAt(earlier, entry.path)].flat();
  const next = (): Found | undefined => findEntry(document, entry).findLast(({ value }) => !usersOwn.includes(value));
  for (let found = next(); found; found = next()) {
    const isAloneInGroup = entry.kind === 'grouped' && itemsAt(document, found.path.slice(0, -1)).length === 1;
    document.remove(isAloneInGroup ? found.path.slice(0, -2) : found.path, (path) => isEmpty(valueAt(earlier, path)));
  }
}

export function obstacleTo(document: SettingsDocument, { kind, path }: Entry): string | undefined {
  return document.obstacle(kind === 'key' ? path : [...path, 0]);
}

function itemsAt(document: SettingsDocument, path: Path): Found[] {
  const list = document.at(path);
  return Array.isArray(list) ? list.map((value, index) => ({ path: [...path, index], value })) : [];
}

function update(document: SettingsDocument, path: Path, ours: unknown): void {
  const found = document.at(path);
  if (found === undefined) document.add(path, ours);
  else if (isTable(found) && isTable(ours)) {
    for (const [key, value] of Object.entries(ours)) update(document, [...path, key], value);
  } else if (COMMAND_KEYS.includes(String(path.at(-1))) && !isDeepStrictEqual(found, ours))
    document.replace(path, ours);
}

function taken(file: string, path: Path): Blocked {
  return new Blocked(
    `${file} has its own "${path.join('.')}", which Constellation did not write, so nothing was changed.`,
    'Rename that entry, or add --force to replace it.',
  );
}
