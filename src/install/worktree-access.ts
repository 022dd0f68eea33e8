import { existsSync, mkdirSync, rmdirSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import type { Harness } from '../messages/harness.ts';
import { readSettings } from '../store/settings.ts';
import type { Draft } from './editing/draft.ts';
import { type Entry, obstacleTo } from './editing/entries.ts';
import { isEmptyFolder } from './editing/paths.ts';
import { readDocument } from './editing/settings-file.ts';
import { LAYOUTS } from './layouts.ts';
import { type Piece, settingsEdit } from './part.ts';

/** The setting that lets a harness work in the folder `wanted`, in place of the one that it was `given` before. */
export function folderAccess(
  draft: Draft,
  harness: Harness,
  wanted: string | undefined,
  given: string | undefined,
): { pieces: Piece[]; notes?: string[] } {
  const { folders } = LAYOUTS[harness];
  if ('advice' in folders) return { pieces: [], notes: wanted ? [folders.advice(wanted)] : [] };
  const { file, path, rule } = folders;
  const entriesFor = (folder: string | undefined): Entry[] => {
    if (!folder) return [];
    const owns = (found: unknown): boolean => found === (rule ?? folder);
    return [
      rule ? { kind: 'key', path: [...path, folder], value: rule, owns } : { kind: 'item', path, value: folder, owns },
    ];
  };
  const edit = {
    ...settingsEdit(draft, file, entriesFor(wanted)),
    outdated: given === wanted ? [] : entriesFor(given),
  };
  // One word for every case, as in `"permission": "ask"`, is the user's decision.
  const obstacle = rule && edit.entries[0] && obstacleTo(readDocument(draft, edit.file), edit.entries[0]);
  if (obstacle) return { pieces: [], notes: [`No rule for ${wanted} was added to ${edit.file}, where ${obstacle}.`] };
  return { pieces: [edit] };
}

/** From the checkout where the folder lies beside it, so that it holds on other machines. */
export function spelledFolder(harness: Harness, root: string, worktrees: string): string {
  const { folders } = LAYOUTS[harness];
  const fromRoot = relative(root, worktrees).replaceAll(sep, '/');
  const absolute = worktrees.replaceAll(sep, '/');
  const folder = isAbsolute(fromRoot) || fromRoot.startsWith('../../') ? absolute : fromRoot;
  return 'spell' in folders && folders.spell ? folders.spell(folder, absolute) : folder;
}

/** A harness passes over a folder that is missing when it starts. */
export function makeWorktreeFolder({ place, memory }: Draft): void {
  const { worktrees } = readSettings(place);
  if (existsSync(worktrees)) return;
  mkdirSync(worktrees, { recursive: true });
  memory.madeFolders.push(worktrees);
}

export function removeUnusedFolders({ memory }: Draft): void {
  for (const folder of memory.madeFolders.splice(0)) if (isEmptyFolder(folder)) rmdirSync(folder);
}
