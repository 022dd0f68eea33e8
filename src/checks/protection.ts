import { plural, some } from '../core/phrases.ts';
import type { ChangedTest } from '../core/schema.ts';
import { changedFiles, type FileChange, listFiles, touchedPaths } from '../git/diffs.ts';
import type { Rig } from './checkout.ts';
import { beyond, describeTests, having, idsOf, ran } from './compare.ts';
import type { Evidence, Fault } from './evidence.ts';
import { isLoadedUnasked, isNamedAsTest, mayHoldTests, testFileMatcher } from './file-kinds.ts';
import { groupFinder } from './names.ts';
import { isFailed, reconcile, runSelected } from './results.ts';
import { runSuite, type SuiteRun, selectLine } from './suite.ts';
import type { TestCase } from './test-case.ts';

/** Tests that later work may not remove, skip or bend unless it says so. */
export interface Guarded {
  /** "the base" or "the tester", for messages. */
  owner: string;
  commit: string;
  tests: TestCase[];
}

export interface Protection {
  fault?: Fault;
  changedTests: Evidence['changedTests'];
  flaky: string[];
}

const WAY_OUT =
  'Restore them. If the task itself makes a test obsolete or wrong, list it under "changedTests" with the reason; a file or suite name covers all of its tests.';

/** Every guarded test still runs, and its owner's version of it passes on the new code. */
export async function protect(
  rig: Rig,
  guarded: Guarded,
  commit: string,
  head: SuiteRun,
  declared: ChangedTest[],
): Promise<Protection> {
  const isTest = testFileMatcher(rig.settings.test);
  const changes = (await changedFiles(rig.place.root, guarded.commit, commit)).filter((change) =>
    touchedPaths([change]).some(isTest),
  );
  const excuses = await resolveDeclarations(rig, guarded, changes, declared);
  const isExcused = ({ id }: TestCase): boolean => excuses.some(({ ids }) => ids.has(id));

  const gone = beyond(guarded.tests, ran(head.cases));
  const missing = gone.filter((test) => !isExcused(test)).map((test) => ({ ...test, message: '' }));
  const original = missing.length > 0 ? undefined : await runOriginals(rig, guarded, commit, changes);
  const bent = original?.broken.filter((test) => !isExcused(test)) ?? [];
  const needed = idsOf([...gone, ...(original?.broken ?? [])]);
  const protection: Protection = {
    changedTests: excuses.map(({ ids, ...test }) => ({ ...test, excused: needed.filter((id) => ids.has(id)) })),
    flaky: original?.flaky ?? [],
  };
  const culprits = missing.length > 0 ? missing : bent;
  if (culprits.length === 0) return protection;
  const count = plural(culprits.length, 'test');
  const what =
    missing.length > 0
      ? `${count} of ${guarded.owner} no longer ran`
      : `${count} failed in the version of ${guarded.owner}`;
  const reason = `${what}, undeclared: ${some(idsOf(culprits))}.`;
  const detail = [describeTests(culprits), original?.trouble, WAY_OUT].filter(Boolean).join('\n\n');
  return { ...protection, fault: { of: 'author', reason, detail } };
}

async function resolveDeclarations(
  rig: Rig,
  guarded: Guarded,
  changes: FileChange[],
  declared: ChangedTest[],
): Promise<(ChangedTest & { ids: Set<string> })[]> {
  if (declared.length === 0) return [];
  const find = groupFinder(guarded.tests);
  const resolved = [];
  for (const test of declared) {
    let found = find(test.name);
    // Where the runner does not say which file a test is in, running that file tells.
    if (
      found.length === 0 &&
      changes.some(({ from }) => from === test.name) &&
      mayHoldTests(test.name) &&
      selectLine(rig, [test.name])
    ) {
      found = (await runSelected(rig, guarded, [test.name])).cases;
    }
    resolved.push({ ...test, ids: new Set(idsOf(found)) });
  }
  return resolved;
}

interface OriginalRun {
  broken: TestCase[];
  flaky: string[];
  /** What kept tests from running at all. */
  trouble: string;
}

/** Runs the owner's versions of the test files on the new code, unless none of them has changed. */
async function runOriginals(
  rig: Rig,
  guarded: Guarded,
  commit: string,
  changes: FileChange[],
): Promise<OriginalRun | undefined> {
  const isTest = testFileMatcher(rig.settings.test);
  const altered = changes.flatMap(({ path, from }) => from ?? (isLoadedUnasked(path) ? path : [])).filter(isTest);
  if (altered.length === 0 || guarded.tests.length === 0) return undefined;
  const knownFiles = new Set(guarded.tests.map(({ file }) => file));
  // A helper, fixture or snapshot may bear on any test.
  const isLocal = altered.every((path) => knownFiles.has(path) || (isNamedAsTest(path) && mayHoldTests(path)));
  const holdsTests = (path: string): boolean =>
    knownFiles.has(path) || (knownFiles.has(null) && isTest(path) && mayHoldTests(path));
  const files = isLocal ? altered : (await listFiles(rig.place.root, guarded.commit)).filter(holdsTests);
  const variant = { commit, borrowed: { commit: guarded.commit, files: touchedPaths(changes).filter(isTest) } };

  const guardedIds = new Set(idsOf(guarded.tests));
  const isGuarded = ({ id }: TestCase): boolean => guardedIds.has(id);
  let run = await runSuite(rig, variant, files);
  if (run.cases.some((test) => isFailed(test) && isGuarded(test)))
    run = reconcile(run, await runSuite(rig, variant, files));
  const unloaded = run.cases.filter(({ loadFailure }) => loadFailure);

  let expected = guarded.tests;
  if (selectLine(rig, files)) {
    // Where files are unknown or the run broke, the same selection on the owner's commit says what should have run.
    const inDoubt = run.problem !== undefined || (knownFiles.has(null) && unloaded.length > 0);
    const { cases: selected } = inDoubt ? await runSelected(rig, guarded, files) : run;
    const unselected = new Set(beyond(expected, selected));
    const selectedFiles = new Set(files);
    expected = expected.filter((test) => (test.file ? selectedFiles.has(test.file) : !unselected.has(test)));
  }
  const failures = new Map(having('failed', run.cases).map((test) => [test.id, test.message]));
  return {
    broken: beyond(expected, having('passed', run.cases)).map((test) => ({
      ...test,
      message: failures.get(test.id) ?? '',
    })),
    flaky: run.flaky ?? [],
    trouble: run.problem ? `With those versions, ${run.problem.text}:\n${run.output}` : describeTests(unloaded),
  };
}
