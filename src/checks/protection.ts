import { plural, some } from '../core/phrases.ts';
import type { ChangedTest } from '../core/schema.ts';
import { changedFiles, type FileChange, readFileAt, touchedPaths } from '../git/diffs.ts';
import { learnChangingNames, withSteadyNames } from './changing-names.ts';
import type { Rig } from './checkout.ts';
import { describeTests, idsOf, ran, vanished } from './compare.ts';
import type { Evidence, Fault } from './evidence.ts';
import { languageOf, mayHoldTests, testFileMatcher } from './file-kinds.ts';
import { bodyOf } from './missing-names.ts';
import { groupFinder } from './names.ts';
import { type Guarded, runOriginals } from './originals.ts';
import { runSelected } from './results.ts';
import { type SuiteRun, selectLine } from './suite.ts';
import type { TestCase } from './test-case.ts';

export interface Protection {
  fault?: Fault;
  changedTests: Evidence['changedTests'];
  flaky: string[];
}

const WAY_OUT =
  'Restore them. If the task itself makes a test obsolete or wrong, list it under "changedTests" by its old name, with the reason; a file or suite name covers all of its tests.';

/** Every guarded test still runs, and its owner's version of it passes on the new code. */
export async function protect(
  rig: Rig,
  owned: Guarded,
  commit: string,
  head: SuiteRun,
  declared: ChangedTest[],
): Promise<Protection> {
  const guarded = { ...owned, tests: withSteadyNames(owned) };
  const isTest = testFileMatcher(rig.settings.test);
  const changes = (await changedFiles(rig.place.root, guarded.commit, commit)).filter((change) =>
    touchedPaths([change]).some((path) => isTest(path) || languageOf(path) === 'rust'),
  );
  const excuses = await resolveDeclarations(rig, guarded, changes, declared);
  const excusable = new Set(excuses.flatMap(({ ids }) => ids));
  const isExcused = ({ id }: TestCase): boolean => excusable.has(id);

  const gone = vanished(guarded.tests, ran(head.cases), changes);
  const missing = gone.filter((test) => !isExcused(test)).map((test) => ({ ...test, message: '' }));
  const original = missing.length > 0 ? undefined : await runOriginals(rig, guarded, commit, changes, isExcused);
  const bent = original?.broken.filter((test) => !isExcused(test)) ?? [];
  const needed = new Set(idsOf([...gone, ...(original?.broken ?? [])]));
  const protection: Protection = {
    changedTests: excuses.map(({ ids, ...test }) => ({ ...test, excused: ids.filter((id) => needed.has(id)) })),
    flaky: original?.flaky ?? [],
  };
  const culprits = missing.length > 0 ? missing : bent;
  if (culprits.length === 0) return protection;
  const isAnyUnseen = culprits.some(({ message }) => message === '');
  if (isAnyUnseen && (await learnChangingNames(rig, owned))) return protect(rig, owned, commit, head, declared);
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
): Promise<(ChangedTest & { ids: string[] })[]> {
  if (declared.length === 0) return [];
  const find = groupFinder(guarded.tests);
  // A moved file may be declared by either of its names.
  const oldPaths = new Map(changes.flatMap((change) => touchedPaths([change]).map((path) => [path, change.from])));
  const resolved = [];
  for (const test of declared) {
    const file = oldPaths.get(test.name);
    const found = find(file ?? test.name);
    const isUnknownFile = found.length === 0 && file && mayHoldTests(file);
    resolved.push({ ...test, ids: idsOf(isUnknownFile ? await testsOfFile(rig, guarded, file) : found) });
  }
  return resolved;
}

/** Where the runner does not say which file a test is in, running that file tells, or else reading it. */
async function testsOfFile(rig: Rig, guarded: Guarded, file: string): Promise<TestCase[]> {
  // Go would run the file's whole package.
  if (selectLine(rig, [file]) && languageOf(file) !== 'go') return (await runSelected(rig, guarded, [file])).cases;
  const text = (await readFileAt(rig.place.root, guarded.commit, file)) ?? '';
  return guarded.tests.filter((test) => test.file === null && bodyOf(test, [text]) !== null);
}
