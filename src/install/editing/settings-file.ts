import { isDeepStrictEqual } from 'node:util';
import { hash } from '../../system/hash.ts';
import { SettingsDocument } from './document.ts';
import type { Draft } from './draft.ts';
import { type Entry, putEntry, removeEntry } from './entries.ts';
import { isEmpty, type Table } from './format.ts';

/** Our entries in a file that is the user's. */
export interface SettingsEdit {
  file: string;
  entries: Entry[];
  /** Ours too, and no longer wanted. */
  outdated?: Entry[];
  /** What the harness wants in every such file. */
  scaffold?: Table;
}

export function readDocument(draft: Draft, file: string): SettingsDocument {
  return new SettingsDocument(file, draft.read(file) ?? '');
}

/** `part` names what is being installed. It `isNew` unless this only brings it up to date. */
export function addSettings(draft: Draft, edit: SettingsEdit, part: string, isNew: boolean): void {
  const { file, entries, outdated = [], scaffold = {} } = edit;
  const name = draft.realName(file);
  const before = draft.read(file);
  const known = draft.memory.files[name];
  const isAsLeft = known?.left === hash(before);
  const document = readDocument(draft, file);
  if (isEmpty(document.data)) for (const [key, value] of Object.entries(scaffold)) document.add([key], value);
  for (const entry of entries) putEntry(document, entry, draft.force);
  for (const entry of outdated) removeEntry(document, entry, earlierData(draft, file, part));
  draft.write(file, document.text);

  const left = hash(document.text);
  if (isAsLeft && (isNew || known.parts.includes(part)))
    draft.memory.files[name] = { ...known, parts: [...new Set([...known.parts, part])], left };
  else if (isNew) draft.memory.files[name] = { text: before, parts: [part], left };
}

export function removeSettings(draft: Draft, edit: SettingsEdit, part: string): void {
  const { file, entries, outdated = [], scaffold = {} } = edit;
  const name = draft.realName(file);
  const before = draft.read(file);
  const known = draft.memory.files[name];
  const earlier = earlierData(draft, file, part);
  const document = readDocument(draft, file);
  for (const entry of [...entries, ...outdated]) removeEntry(document, entry, earlier);

  let after = before;
  if (document.text !== (before ?? '')) {
    if (isDeepStrictEqual(document.data, scaffold) && isEmpty(earlier ?? {}))
      for (const key of Object.keys(scaffold)) document.remove([key], () => true);
    after = document.isBlank && !earlier && !draft.isLink(file) ? null : document.text;
  }
  if (known?.parts.includes(part)) {
    const parts = known.parts.filter((other) => other !== part);
    const isAsLeft = known.left === hash(before);
    if (isAsLeft && parts.length === 0) after = known.text;
    draft.memory.files[name] = parts.length > 0 ? { ...known, parts, left: isAsLeft ? hash(after) : '' } : undefined;
  }
  draft.write(file, after);
}

/** What the file held before that part came, where this clone knows it. */
function earlierData(draft: Draft, file: string, part: string): Table | undefined {
  const known = draft.memory.files[draft.realName(file)];
  return known?.parts.includes(part) && known.text !== null ? new SettingsDocument(file, known.text).data : undefined;
}
