import { type FileChange, listFiles, readFileAt, touchedPaths } from '../git/diffs.ts';
import type { Rig, Variant } from './checkout.ts';
import { emptyNewFunctions } from './emptying/empty-functions.ts';
import { languageOf, mayHoldTests, testFileMatcher } from './file-kinds.ts';
import { runSelected } from './results.ts';
import { runSuite, type SuiteRun } from './suite.ts';
import type { TestCase } from './test-case.ts';

/** What a passing test does without the change, from the strongest evidence to the weakest. */
export const FINDINGS = ['fails', 'unloadable', 'outside', 'hollow', 'passes'] as const;
export type WithoutChange = (typeof FINDINGS)[number];

export interface Change {
  base: string;
  commit: string;
  files: FileChange[];
  baseRun: SuiteRun;
}

const MISSING_NAME =
  /is not (a function|a constructor|defined)|Cannot find (module|package)|MODULE_NOT_FOUND|provide an export|Failed to (resolve|load)|No ".*" export|property is not defined|does not exist|ImportError|ModuleNotFoundError|NameError|(module|type object) '[^']*' has no attribute|'(?!NoneType)[A-Z]\w*' object has no attribute|NoSuchMethodError|ClassNotFoundException/;
/** These also fit a true bug in old code. */
const PERHAPS_MISSING_NAME =
  /Cannot (read propert|destructure).*undefined|undefined\W[\s\S]{0,80}\Wfunction\b|\bfunction\W[\s\S]{0,80}\Wundefined|to ?be ?defined|to have property|hasattr\(|callable\(|falsy value:\s+assert(\.ok)?\((typeof )?[\w.]+\)|assert(\.ok)?\((typeof |'\w+' in )/i;

/** For each of the tests, all of which pass with the change, finds out what it does without. */
export async function tryWithoutChange(
  rig: Rig,
  change: Change,
  tests: TestCase[],
): Promise<Map<string, WithoutChange>> {
  const isTest = testFileMatcher(rig.settings.test);
  const found = new Map<string, WithoutChange>();
  const inside = tests.filter(({ file }) => file === null || isTest(file));
  for (const { id } of tests) found.set(id, 'outside');
  if (inside.length === 0) return found;

  const files = await filesHolding(rig, change, inside);
  const borrowed = { commit: change.commit, files: touchedPaths(change.files).filter(isTest) };
  const onBase = await run(rig, change, { commit: change.base, borrowed }, files);
  const doubtful = new Map<string, WithoutChange>();
  for (const { id } of inside) {
    const failures = onBase.failures.get(id);
    if (!failures) {
      if (onBase.broke) doubtful.set(id, 'unloadable');
    } else if (failures.length === 0) found.set(id, 'passes');
    else if (failures.every((message) => MISSING_NAME.test(message))) doubtful.set(id, 'unloadable');
    else if (failures.every((message) => PERHAPS_MISSING_NAME.test(message))) doubtful.set(id, 'fails');
    else found.set(id, 'fails');
  }
  if (doubtful.size === 0) return found;

  const written = await emptiedSources(rig, change);
  const emptied =
    Object.keys(written).length > 0 ? await run(rig, change, { commit: change.commit, written }, files) : undefined;
  for (const [id, otherwise] of doubtful) {
    const failures = emptied?.failures.get(id);
    if (!failures) found.set(id, otherwise);
    else found.set(id, failures.length > 0 ? 'fails' : 'hollow');
  }
  return found;
}

interface Outcomes {
  /** For each test that ran, what its failures said. */
  failures: Map<string, string[]>;
  /** Some tests may not have had the chance to run. */
  broke: boolean;
}

async function run(rig: Rig, change: Change, variant: Variant, files: string[]): Promise<Outcomes> {
  const { cases, problem } = await runSuite(rig, variant, files);
  if (problem?.kind === 'broken') await runSelected(rig, change, files);
  const failures: Outcomes['failures'] = new Map();
  for (const { id, status, message, loadFailure } of cases) {
    if (status === 'skipped' || loadFailure) continue;
    failures.set(id, [...(failures.get(id) ?? []), ...(status === 'failed' ? [message] : [])]);
  }
  return { failures, broke: problem !== undefined || cases.some(({ loadFailure }) => loadFailure) };
}

/** Where the runner does not name files, a new test is in one that changed, and an old one may be in any. */
async function filesHolding(rig: Rig, change: Change, tests: TestCase[]): Promise<string[]> {
  const isTest = testFileMatcher(rig.settings.test);
  const homeless = tests.filter(({ file }) => file === null);
  const old = new Set(change.baseRun.cases.map(({ id }) => id));
  const changed = change.files.filter(({ deleted }) => !deleted).map(({ path }) => path);
  const guesses = homeless.some(({ id }) => old.has(id)) ? await listFiles(rig.place.root, change.commit) : changed;
  const likely = homeless.length > 0 ? guesses.filter((path) => isTest(path) && mayHoldTests(path)) : [];
  return [...new Set([...tests.flatMap(({ file }) => file ?? []), ...likely])];
}

async function emptiedSources({ place, settings }: Rig, change: Change): Promise<Record<string, string>> {
  const isTest = testFileMatcher(settings.test);
  const written: Record<string, string> = {};
  for (const { path, from, deleted } of change.files) {
    if (deleted || isTest(path) || !languageOf(path)) continue;
    const before = from && (await readFileAt(place.root, change.base, from));
    const emptied = await emptyNewFunctions(path, before, (await readFileAt(place.root, change.commit, path)) ?? '');
    if (emptied !== null) written[path] = emptied;
  }
  return written;
}
