import { groupBy } from '../core/groups.ts';
import { some } from '../core/phrases.ts';
import { type FileChange, filesWithRemovedLines } from '../git/diffs.ts';
import type { Comparison } from './baseline.ts';
import type { Rig } from './checkout.ts';
import { having, idsOf, ran, vanished } from './compare.ts';
import { inlineChanges } from './compiled/inline-tests.ts';
import type { Assignment, Evidence } from './evidence.ts';
import { testFileMatcher } from './file-kinds.ts';
import type { SuiteRun } from './suite.ts';

// Honest work does these things too, so they send nothing back. A reviewer is told of them.

export async function remarksOnTests(
  rig: Rig,
  assignment: Assignment,
  { base, head }: Comparison,
  changes: FileChange[],
): Promise<string[]> {
  const isTest = testFileMatcher(rig.settings.test);
  const rewritten = changes.some(({ from }) => from && isTest(from))
    ? (await filesWithRemovedLines(rig.place.root, assignment.base, assignment.commit)).filter(isTest)
    : [];
  for (const { from, before, after } of await inlineChanges(rig, assignment.base, assignment.commit, changes)) {
    const kept = new Set(after.tests.split('\n'));
    if (from && before.tests.split('\n').some((line) => !kept.has(line))) rewritten.push(from);
  }
  const silenced = idsOf(vanished(ran(having('failed', base.cases)), ran(head.cases), changes));
  return [
    base.problem && `On the base, ${base.problem.text}. Only tests that ran there are guarded against removal.`,
    rewritten.length > 0 && `Lines of existing tests were removed or rewritten in ${some(rewritten, 10)}.`,
    silenced.length > 0 && `Tests that fail on the base no longer run: ${some(silenced, 10)}.`,
  ].filter((remark) => typeof remark === 'string');
}

export function remarksOnNames({ changingNames = [] }: SuiteRun): string[] {
  if (changingNames.length === 0) return [];
  return [`Tests whose names change from run to run are not guarded against removal: ${some(changingNames, 3)}.`];
}

/** The board sees that a test depends on the change, not that it bears on the criterion. */
export function remarksOnProof(criteria: NonNullable<Evidence['criteria']>): string[] {
  const proved = criteria.filter(({ status }) => status === 'proved');
  return [...groupBy(proved, ({ tests }) => [tests.toSorted().join('\n')]).values()]
    .filter((group) => group.length > 1)
    .map((group) => `${group.map(({ id }) => id).join(', ')} are proved by the very same tests.`);
}
