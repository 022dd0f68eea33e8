import type { Task } from '../core/schema.ts';
import { changedFiles, type FileChange, touchedPaths } from '../git/diffs.ts';
import { git } from '../git/git.ts';
import { printable } from '../render/escape.ts';
import { redactText } from '../secrets/copied.ts';
import type { Place } from '../store/locate.ts';
import { readSettings } from '../store/settings.ts';
import { type Page, pageOf, served } from './serving.ts';

export interface FileDiff extends FileChange {
  /** Unified, from the first hunk on. */
  patch: string;
  /** Why the patch is not all there is. */
  lacks: 'rest' | 'binary' | null;
}

export interface Changes extends Page<FileDiff> {
  /** Shows all of it in a terminal. */
  command: string;
}

const FILES_PER_PAGE = 20;
const LONGEST_PATCH = 50_000;
const MOST_LINES = 1000;
const DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--find-renames', '--unified=3'];
// Git calls a larger file binary, so that we never hold its patch.
const OPTIONS = ['-c', 'core.bigFileThreshold=1m', '--literal-pathspecs'];

/** What the task's branch changes against its base, as the board last saw it. */
export async function changes(place: Place, { baseCommit, head }: Task, page: number): Promise<Changes> {
  const range: [string, string] | null = baseCommit && head ? [baseCommit, head] : null;
  if (!range) return { ...pageOf([], FILES_PER_PAGE, page), command: '' };
  const files = pageOf(await changedFiles(place.root, ...range), FILES_PER_PAGE, page);
  const entries = await Promise.all(files.entries.map((file) => fileDiff(place, range, file)));
  return { ...files, entries, command: `git diff ${range.map((commit) => commit.slice(0, 12)).join(' ')}` };
}

async function fileDiff(place: Place, range: string[], file: FileChange): Promise<FileDiff> {
  const output = await git(place.root, [...OPTIONS, ...DIFF, ...range, '--', ...touchedPaths([file])]);
  const hunks = ownHunks(output);
  const whole = revealed(await redactText({ place, settings: readSettings(place) }, hunks));
  const shown = await served(place, { ...file, patch: whole }, LONGEST_PATCH);
  const lines = shown.patch.split('\n');
  const isCut = whole.length > LONGEST_PATCH || lines.length > MOST_LINES;
  const isBinary = output.includes('\nBinary files ');
  return { ...shown, patch: lines.slice(0, MOST_LINES).join('\n'), lacks: isBinary ? 'binary' : isCut ? 'rest' : null };
}

/** A file that became a link has two sections, and one that became a folder is followed by that folder's files. */
function ownHunks(output: string): string {
  const header = output.slice(0, output.indexOf('\n') + 1);
  const own = output.split(/\n(?=diff --git )/).filter((section) => section.startsWith(header));
  return own.flatMap((section) => /\n(@@ .*)/s.exec(section)?.[1] ?? []).join('\n');
}

/** A reviewer must see a control character in code, so it is spelled out rather than dropped. */
function revealed(patch: string): string {
  const spelled = (character: string): string =>
    `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`;
  return patch
    .replace(/\r(?=\n|$)/g, '')
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => printable(character) || spelled(character));
}
