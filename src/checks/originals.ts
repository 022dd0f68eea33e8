import { type FileChange, listFiles, touchedPaths } from '../git/diffs.ts';
import type { Rig } from './checkout.ts';
import { beyond, describeTests, having, idsOf } from './compare.ts';
import { inlineChanges, newCodeWithOldTests } from './compiled/inline-tests.ts';
import { runWhatCompiles } from './compiled/pruning.ts';
import { isLoadedUnasked, isNamedAsTest, mayHoldTests, testFileMatcher } from './file-kinds.ts';
import { runSelected } from './results.ts';
import { didNotLoad, runSuite, type SuiteRun, selectLine } from './suite.ts';
import type { TestCase } from './test-case.ts';

/** Tests that later work may not remove, skip or bend unless it says so. */
export interface Guarded {
  /** "the base" or "the tester", for messages. */
  owner: string;
  commit: string;
  tests: TestCase[];
  /** The run of that commit which the tests come from. */
  run: SuiteRun;
}

export interface OriginalRun {
  broken: TestCase[];
  flaky: string[];
  /** What kept tests from running at all. */
  trouble: string;
}

/** Runs the owner's versions of the test files on the new code, unless none of them has changed. */
export async function runOriginals(
  rig: Rig,
  guarded: Guarded,
  commit: string,
  changes: FileChange[],
  isExcused: (test: TestCase) => boolean,
): Promise<OriginalRun | undefined> {
  const isTest = testFileMatcher(rig.settings.test);
  const altered = changes.flatMap(({ path, from }) => from ?? (isLoadedUnasked(path) ? path : [])).filter(isTest);
  const inline = await inlineChanges(rig, guarded.commit, commit, changes);
  altered.push(...inline.flatMap(({ from, before }) => (from && before.tests ? from : [])));
  if (altered.length === 0 || guarded.tests.length === 0) return undefined;
  const files = await filesAffected(rig, guarded, altered);
  const borrowed = { commit: guarded.commit, files: touchedPaths(changes).filter(isTest) };
  const written = newCodeWithOldTests(inline);
  const { whole, variant, run } = await runWhatCompiles(rig, { commit, borrowed, written }, files);
  const expected = selectLine(rig, files) ? await testsIn(rig, guarded, files, run) : guarded.tests;
  const suspects = beyond(expected, having('passed', run.cases));

  // Before anyone is blamed, the whole suite: a test may be flaky, or pass only in the company of others.
  const again = suspects.every(isExcused) ? run : await runSuite(rig, variant);
  const unmet = new Set(idsOf(beyond(guarded.tests, having('passed', again.cases))));
  const failures = new Map(having('failed', run.cases).map(({ id, message }) => [id, message]));
  const unloaded = whole.cases.filter(({ loadFailure }) => loadFailure);
  return {
    broken: suspects
      .filter(({ id }) => unmet.has(id))
      .map((test) => ({ ...test, message: failures.get(test.id) ?? '' })),
    flaky: idsOf(suspects).filter((id) => !unmet.has(id)),
    trouble: [
      describeTests(unloaded),
      whole.problem && `With those versions, ${whole.problem.text}.`,
      didNotLoad(whole) && whole.output,
    ]
      .filter(Boolean)
      .join('\n'),
  };
}

/** A helper, fixture or snapshot may bear on any test. */
async function filesAffected(rig: Rig, guarded: Guarded, altered: string[]): Promise<string[]> {
  const isTest = testFileMatcher(rig.settings.test);
  const known = new Set(guarded.tests.map(({ file }) => file));
  if (altered.every((path) => known.has(path) || (isNamedAsTest(path) && mayHoldTests(path)))) return altered;
  const all = await listFiles(rig.place.root, guarded.commit);
  return all.filter((path) => known.has(path) || (known.has(null) && isTest(path) && mayHoldTests(path)));
}

/** The guarded tests that a run of these files should hold. */
async function testsIn(rig: Rig, guarded: Guarded, files: string[], run: SuiteRun): Promise<TestCase[]> {
  const homeless = guarded.tests.filter(({ file }) => file === null);
  // Tests can vanish from a run without a trace, so only the same selection on the owner's commit is sure.
  const inDoubt = run.problem !== undefined || beyond(homeless, run.cases).length > 0;
  const { cases } = inDoubt ? await runSelected(rig, guarded, files) : run;
  const unselected = new Set(beyond(homeless, cases));
  const selected = new Set(files);
  return guarded.tests.filter((test) => (test.file ? selected.has(test.file) : !unselected.has(test)));
}
