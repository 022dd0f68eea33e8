import type { Identity } from './command.ts';
import type { Draft } from './editing/draft.ts';
import { type Entry, findEntry } from './editing/entries.ts';
import { isStamped, removeOwnedFile, writeOwnedFile } from './editing/owned-file.ts';
import { addSettings, readDocument, removeSettings, type SettingsEdit } from './editing/settings-file.ts';
import { OTHER_NAMES, SCAFFOLDS } from './layouts.ts';

/** A part that is built with none of these still knows what to find and remove. */
export interface Choices extends Identity {
  /** Absolute. */
  worktrees?: string;
}

export interface OwnedFile {
  file: string;
  content(): string;
  /** Another harness uses it too. */
  isShared?: boolean;
}

export type Piece = SettingsEdit | OwnedFile;

/** All that one target puts into one harness's settings. */
export interface Part {
  name: string;
  /** The first is ours unmistakably, and shows whether the part is installed. */
  pieces: [Piece, ...Piece[]];
  /** What it cannot do by itself. */
  notes?: string[];
}

export function installPart(draft: Draft, part: Part): void {
  const isNew = !installedAs(draft, part);
  for (const piece of part.pieces) {
    if ('entries' in piece) addSettings(draft, piece, part.name, isNew);
    else writeOwnedFile(draft, piece.file, piece.content());
  }
}

/** False where there was nothing to take back. */
export function uninstallPart(draft: Draft, part: Part): boolean {
  const isRemembered = Object.values(draft.memory.files).some((known) => known?.parts.includes(part.name));
  if (!isRemembered && !installedAs(draft, part)) return false;
  for (const piece of part.pieces) {
    if ('entries' in piece) removeSettings(draft, piece, part.name);
    else if (!piece.isShared && isStamped(draft, piece.file)) removeOwnedFile(draft, piece.file);
  }
  return true;
}

/** The text of the part's first piece as the project has it, or nothing. */
export function installedAs(draft: Draft, { pieces: [first] }: Part): string {
  const text = draft.read(first.file) ?? '';
  if (!('entries' in first)) return isStamped(draft, first.file) ? text : '';
  // A broken file that holds nothing of ours need not stand in anyone's way.
  if (!/constellation|--harness/.test(text)) return '';
  const document = readDocument(draft, first.file);
  const found = first.entries.flatMap((entry) => findEntry(document, entry));
  return found.map(({ value }) => JSON.stringify(value)).join('\n');
}

export function settingsEdit(draft: Draft, usual: string, entries: Entry[]): SettingsEdit {
  const present = [usual, OTHER_NAMES[usual] ?? usual].filter((name) => draft.read(name) !== null);
  const file = present.find((name) => draft.read(name)?.includes('constellation')) ?? present[0] ?? usual;
  return { file, entries, scaffold: SCAFFOLDS[usual] };
}
