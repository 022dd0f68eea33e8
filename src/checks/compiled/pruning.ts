import { realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { groupBy } from '../../core/groups.ts';
import { readIfPresent } from '../../system/files.ts';
import type { Rig, Variant } from '../checkout.ts';
import { testFileMatcher } from '../file-kinds.ts';
import { didNotLoad, runSuite, type SuiteRun } from '../suite.ts';
import { inlineTestItems } from './inline-tests.ts';
import { blankOut, itemAt, type Span, topItems } from './items.ts';

// One test that does not compile takes its whole package with it. Without that test, the others can still be judged.

export interface CompileError {
  path: string;
  line: number;
  column: number;
}

export interface PrunedRun {
  /** The run of the variant as it was given. */
  whole: SuiteRun;
  /** What was left of the variant in the end, and its run. */
  variant: Variant;
  run: SuiteRun;
}

/** Compilers stop early, and what is taken out can leave an import unused or a caller without its helper. */
const MOST_ROUNDS = 5;
const ERROR_PLACES = [
  /^(\S+\.go):(\d+):(\d+): /gm,
  /^error.*\n *--> (.+\.rs):(\d+):(\d+)/gm,
  /^\[ERROR\] (.+\.java):\[(\d+),(\d+)\]/gm,
];

/** Runs the variant, less the test code that the compiler rejects. `isWorthRunning` is told all that was taken out. */
export async function runWhatCompiles(
  rig: Rig,
  start: Variant,
  files: string[],
  isWorthRunning: (removed: string) => boolean = () => true,
): Promise<PrunedRun> {
  const isTest = testFileMatcher(rig.settings.test);
  const whole = await runSuite(rig, start, files);
  let [variant, run, removed] = [start, whole, ''];
  for (let round = 0; round < MOST_ROUNDS && didNotLoad(run); round++) {
    const written: Record<string, string> = {};
    for (const [path, errors] of groupBy(compileErrors(run.output, realpathSync(rig.folder)), ({ path }) => [path])) {
      const text = readIfPresent(join(rig.folder, path))?.toString() ?? '';
      const spans = rejectedSpans(path, text, errors, isTest(path));
      if (spans.length > 0) written[path] = blankOut(text, spans);
      removed += spans.map(({ start, end }) => `${text.slice(start, end)}\n`).join('');
    }
    if (Object.keys(written).length === 0 || !isWorthRunning(removed)) break;
    variant = { ...variant, written: { ...variant.written, ...written } };
    run = await runSuite(rig, variant, files);
  }
  return { whole, variant, run };
}

/** Errors only: a warning names places too. */
export function compileErrors(output: string, root: string): CompileError[] {
  return ERROR_PLACES.flatMap((pattern) => [...output.matchAll(pattern)])
    .map(([, path = '', line, column]) => ({
      path: relative(root, resolve(root, path)),
      line: Number(line),
      column: Number(column),
    }))
    .filter(({ path }) => !path.startsWith('..'));
}

/** The test code to take out for these errors. The product's code is never touched. */
export function rejectedSpans(path: string, text: string, errors: CompileError[], isTestFile: boolean): Span[] {
  const items = isTestFile ? topItems(path, text) : inlineTestItems(path, text);
  const lines = text.split('\n');
  return errors.flatMap(({ line, column }) => {
    const lineStart = lines.slice(0, line - 1).reduce((length, before) => length + before.length + 1, 0);
    const lineEnd = lineStart + (lines[line - 1]?.length ?? 0);
    const position = Math.min(lineStart + column - 1, lineEnd - 1);
    const item = itemAt(items, position);
    if (!item) return [];
    // Of a list of imports, the other tests need the rest.
    if (item.outline.startsWith('import (')) return { start: lineStart, end: lineEnd };
    const isInUseList = /^use [^;]*[{,]\s*$/.test(item.outline.slice(0, position - item.start));
    const entry = isInUseList && /^[\w:]+(?: as \w+)?\s*(?:,|(?=\}))/.exec(text.slice(position))?.[0];
    return entry ? { start: position, end: position + entry.length } : item;
  });
}
