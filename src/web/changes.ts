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
const SETTINGS = {
  GIT_LITERAL_PATHSPECS: '1',
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'core.bigFileThreshold',
  GIT_CONFIG_VALUE_0: '1m',
};

/** What the task's branch changes against its base, as the board last saw it. */
export async function changes(place: Place, { baseCommit, head }: Task, page: number): Promise<Changes> {
  const range: [string, string] | null = baseCommit && head ? [baseCommit, head] : null;
  if (!range) return { ...pageOf([], FILES_PER_PAGE, page), command: '' };
  const files = pageOf(await changedFiles(place.root, ...range), FILES_PER_PAGE, page);
  const entries = await Promise.all(files.entries.map((file) => fileDiff(place, range, file)));
  return { ...files, entries, command: `git diff ${range.map((commit) => commit.slice(0, 12)).join(' ')}` };
}

async function fileDiff(place: Place, range: string[], file: FileChange): Promise<FileDiff> {
  const output = await git(place.root, [...DIFF, ...range, '--', ...touchedPaths([file])], { env: SETTINGS });
  const start = output.search(/^@@ /m);
  const whole =
    start < 0 ? '' : revealed(await redactText({ place, settings: readSettings(place) }, output.slice(start)));
  const shown = await served(place, { ...file, patch: whole }, LONGEST_PATCH);
  const lines = shown.patch.split('\n');
  const isCut = whole.length > LONGEST_PATCH || lines.length > MOST_LINES;
  const isBinary = start < 0 && /^Binary files /m.test(output);
  return { ...shown, patch: lines.slice(0, MOST_LINES).join('\n'), lacks: isBinary ? 'binary' : isCut ? 'rest' : null };
}

/** A reviewer must see a control character in code, so it is spelled out rather than dropped. */
function revealed(patch: string): string {
  const spelled = (character: string): string =>
    `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`;
  return patch
    .replace(/\r$/gm, '')
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => printable(character) || spelled(character));
}
