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
  /** What to remove in order to be rid of it. */
  path: Path;
  value: unknown;
}

export function findEntry(document: SettingsDocument, { kind, path, owns }: Entry): Found[] {
  if (kind === 'key') return [{ path, value: document.at(path) }].filter(({ value }) => owns(value));
  return itemsAt(document, path).flatMap((item) => {
    if (kind === 'item') return owns(item.value) ? item : [];
    const hooks = itemsAt(document, [...item.path, 'hooks']);
    const ours = hooks.filter(({ value }) => owns(value));
    return hooks.length === 1 ? ours.map(({ value }) => ({ path: item.path, value })) : ours;
  });
}

/** Keys that the user has added to an entry of ours stay. `earlier` is the file before we touched it, where known. */
export function putEntry(document: SettingsDocument, entry: Entry, earlier: unknown, force: boolean): void {
  const obstacle = obstacleTo(document, entry);
  if (obstacle) throw unusable(document.file, obstacle);
  const [found] = findEntry(document, entry);
  const value = merged(found?.value, entry.value);
  if (findEntry(document, entry).some((known) => isDeepStrictEqual(known.value, value))) return;

  if (!found && entry.kind === 'key' && document.at(entry.path) !== undefined) {
    if (!force) throw taken(document.file, entry.path);
    document.remove(entry.path, () => true);
  }
  removeEntry(document, entry, earlier, () => true);
  const end = entry.kind === 'key' ? [] : [itemsAt(document, entry.path).length];
  document.add([...entry.path, ...end], entry.kind === 'grouped' ? { hooks: [value] } : value);
}

/** What was there before us stays: an equal item, and a list or table that was empty. */
export function removeEntry(
  document: SettingsDocument,
  entry: Entry,
  earlier: unknown,
  stays = (path: Path): boolean => isEmpty(valueAt(earlier, path)),
): void {
  const usersOwn = [valueAt(earlier, entry.path)].flat();
  const next = (): Found | undefined => findEntry(document, entry).findLast(({ value }) => !usersOwn.includes(value));
  for (let found = next(); found; found = next()) document.remove(found.path, stays);
}

export function obstacleTo(document: SettingsDocument, { kind, path }: Entry): string | undefined {
  return document.obstacle(kind === 'key' ? path : [...path, 0]);
}

function itemsAt(document: SettingsDocument, path: Path): Found[] {
  const list = document.at(path);
  return Array.isArray(list) ? list.map((value, index) => ({ path: [...path, index], value })) : [];
}

function merged(found: unknown, ours: unknown): unknown {
  if (!isTable(found) || !isTable(ours)) return ours;
  return {
    ...found,
    ...Object.fromEntries(Object.entries(ours).map(([key, value]) => [key, merged(found[key], value)])),
  };
}

function taken(file: string, path: Path): Blocked {
  return new Blocked(
    `${file} has its own "${path.join('.')}", which Constellation did not write, so nothing was changed.`,
    'Rename that entry, or add --force to replace it.',
  );
}
