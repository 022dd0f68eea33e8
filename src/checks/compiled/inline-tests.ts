import { type AddedLine, type FileChange, readFileAt } from '../../git/diffs.ts';
import type { Rig } from '../checkout.ts';
import { languageOf, testFileMatcher } from '../file-kinds.ts';
import type { TestCase } from '../test-case.ts';
import { blankOut, type Item, topItems } from './items.ts';

// Rust keeps unit tests in the source files. Taken apart, such a file can be treated as a source file and a test file.

export interface Halves {
  code: string;
  tests: string;
}

export interface InlineChange extends FileChange {
  before: Halves;
  after: Halves;
}

const ONLY_FOR_TESTS = /^(?:[\s_]|#\[[^\]]*\])*#\[(?:cfg\((?:all\(\s*)?test\s*[,)]|(?:\w+::)*test[\](])/;

export function inlineTestItems(path: string, text: string): Item[] {
  return languageOf(path) === 'rust' ? topItems(path, text).filter(({ outline }) => ONLY_FOR_TESTS.test(outline)) : [];
}

export function takeApart(path: string, text: string): Halves {
  const items = inlineTestItems(path, text);
  return {
    code: blankOut(text, items),
    tests: items.map(({ start, end }) => `\n${text.slice(start, end)}\n`).join(''),
  };
}

/** The source files whose inline tests differ between two commits. */
export async function inlineChanges(
  rig: Rig,
  older: string,
  newer: string,
  changes: FileChange[],
): Promise<InlineChange[]> {
  const isTest = testFileMatcher(rig.settings.test);
  const found: InlineChange[] = [];
  for (const change of changes.filter(({ path }) => languageOf(path) === 'rust' && !isTest(path))) {
    const before = await halvesAt(rig, older, change.from);
    const after = await halvesAt(rig, newer, change.path);
    if (before.tests !== after.tests) found.push({ ...change, before, after });
  }
  return found;
}

/** Files to write over the older commit. */
export function oldCodeWithNewTests(changes: InlineChange[]): Record<string, string> {
  return Object.fromEntries(
    changes.flatMap(({ from, before, after }) => (from ? [[from, before.code + after.tests]] : [])),
  );
}

/** Files to write over the newer commit. */
export function newCodeWithOldTests(changes: InlineChange[]): Record<string, string> {
  const kept = changes.filter(({ deleted }) => !deleted);
  return Object.fromEntries(kept.map(({ path, before, after }) => [path, after.code + before.tests]));
}

export function changesOnlyTests({ path, from, before, after }: InlineChange): boolean {
  const filled = ({ code }: Halves): string => code.replace(/^\s*\n/gm, '').trimEnd();
  return path === from && filled(before) === filled(after);
}

/** Whether the test is among those that `takeApart` finds. A generated case goes by the function that it comes from. */
export async function isInline(rig: Rig, commit: string, { file, name, suites }: TestCase): Promise<boolean> {
  if (!file || languageOf(file) !== 'rust') return false;
  const { tests } = await halvesAt(rig, commit, file);
  const words = new Set(tests.match(/\w+/g));
  return words.has(name) || tests.includes(`fn ${suites.at(-1)}(`);
}

export async function withoutInlineTests(rig: Rig, commit: string, lines: AddedLine[]): Promise<AddedLine[]> {
  const code = new Map<string, string[]>();
  for (const path of new Set(lines.map(({ file }) => file))) {
    if (languageOf(path) === 'rust') code.set(path, (await halvesAt(rig, commit, path)).code.split('\n'));
  }
  return lines.filter(({ file, number }) => code.get(file)?.[number - 1]?.trim() !== '');
}

async function halvesAt({ place }: Rig, commit: string, path: string | null): Promise<Halves> {
  return takeApart(path ?? '', (path && (await readFileAt(place.root, commit, path))) ?? '');
}
