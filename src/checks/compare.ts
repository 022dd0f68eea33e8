import { clip } from '../core/phrases.ts';
import type { FileChange } from '../git/diffs.ts';
import type { TestCase } from './test-case.ts';

const MOST_DESCRIBED = 8;
const MOST_LISTED = 60;

/** The tests of `these` that `those` has no counterpart for. A name may repeat, so each counts once. */
export function beyond(these: TestCase[], those: TestCase[]): TestCase[] {
  const left = new Map<string, number>();
  for (const { id } of those) left.set(id, (left.get(id) ?? 0) + 1);
  return these.filter(({ id }) => {
    const count = left.get(id) ?? 0;
    left.set(id, count - 1);
    return count <= 0;
  });
}

/** The tests of `before` that `after` lacks, though files have moved as in `changes`. */
export function vanished(before: TestCase[], after: TestCase[], changes: FileChange[]): TestCase[] {
  const oldPaths = new Map(changes.filter(({ deleted }) => !deleted).map(({ path, from }) => [path, from]));
  const surviving = new Set(oldPaths.values());
  const unmoved = after.map((test) => {
    const from = test.file && oldPaths.get(test.file);
    return from ? { ...test, id: from + test.id.slice(test.file?.length) } : test;
  });
  // node:test reports a file without tests as a test, which goes once the file is given some.
  return beyond(before, unmoved).filter(({ name, file }) => !(name === file && surviving.has(file)));
}

export function having(status: TestCase['status'], cases: TestCase[]): TestCase[] {
  return cases.filter((test) => test.status === status);
}

/** Tests that really ran, whether they passed or not. */
export function ran(cases: TestCase[]): TestCase[] {
  return cases.filter(({ status, loadFailure }) => status !== 'skipped' && !loadFailure);
}

export function idsOf(cases: TestCase[]): string[] {
  return [...new Set(cases.map(({ id }) => id))];
}

/** A list for a prompt: the first few with what the runner said, the rest by name. */
export function describeTests(cases: TestCase[]): string {
  const lines = cases.slice(0, MOST_LISTED).map(({ id, message }, index) => {
    const said = index < MOST_DESCRIBED && message ? `\n${clip(message, 1200).replace(/^/gm, '    ')}` : '';
    return `- ${id}${said}`;
  });
  return [...lines, ...(cases.length > MOST_LISTED ? [`- and ${cases.length - MOST_LISTED} more`] : [])].join('\n');
}
