import { groupBy } from '../core/groups.ts';
import { type FileChange, listFiles, readFileAt, touchedPaths } from '../git/diffs.ts';
import type { Rig, Variant } from './checkout.ts';
import { having, idsOf, ran } from './compare.ts';
import { inlineChanges, isInline, oldCodeWithNewTests } from './compiled/inline-tests.ts';
import { runWhatCompiles } from './compiled/pruning.ts';
import { emptyNewFunctions } from './emptying/empty-functions.ts';
import { languageOf, mayHoldTests, testFileMatcher } from './file-kinds.ts';
import { bodyOf, missingNameJudge, type Source } from './missing-names.ts';
import { runSelected } from './results.ts';
import { didNotLoad, runSuite, type SuiteRun, selectLine } from './suite.ts';
import type { TestCase } from './test-case.ts';

/** What a passing test does without the change, from the strongest evidence to the weakest. */
export const FINDINGS = ['fails', 'unloadable', 'outside', 'unsteady', 'hollow', 'passes'] as const;
export type WithoutChange = (typeof FINDINGS)[number];

export interface Change {
  base: string;
  commit: string;
  files: FileChange[];
  baseRun: SuiteRun;
}

/** The tests to try, and the files that are run for them. */
interface Trial {
  rig: Rig;
  change: Change;
  tests: TestCase[];
  files: string[];
  sources: Source[];
}

type Findings = Map<string, WithoutChange>;

const MOST_RUN_SINGLY = 10;
/** Nothing calls these by name, so without one the other tests still compile, and may fail for that reason alone. */
const RUNS_UNASKED =
  /\bfunc (init\(|TestMain\(|\()|@(Before|After|Override|\w*Rule|\w*Extension)|^\s*(static\s*)?\{|\bimpl\b/m;

/** For each of the tests, all of which pass with the change, finds out what it does without. */
export async function tryWithoutChange(rig: Rig, change: Change, tests: TestCase[]): Promise<Findings> {
  const isTest = testFileMatcher(rig.settings.test);
  const outside: Findings = new Map(tests.map(({ id }) => [id, 'outside']));
  const inside: TestCase[] = [];
  for (const test of tests) {
    if (test.file === null || isTest(test.file) || (await isInline(rig, change.commit, test))) inside.push(test);
  }
  if (inside.length === 0) return outside;

  const [files, sources] = await Promise.all([filesHolding(rig, change, inside), changedSources(rig, change)]);
  const trial: Trial = { rig, change, tests: inside, files, sources };
  const onBase = await tryOnBase(trial);
  const emptied = await tryEmptied({ ...trial, tests: inside.filter(({ id }) => onBase.get(id) === 'unloadable') });
  const found = new Map([...outside, ...onBase, ...emptied]);
  const unsteady = await tryWithChange({ ...trial, tests: inside.filter(({ id }) => found.get(id) === 'fails') });
  return new Map([...found, ...unsteady]);
}

async function tryOnBase(trial: Trial): Promise<Findings> {
  const { rig, change, tests, files, sources } = trial;
  const { cases, broke } = await runOnBase(trial);
  const outcomes = groupBy(ran(cases), ({ id }) => [id]);
  const texts: string[] = [];
  for (const file of files) texts.push((await readFileAt(rig.place.root, change.commit, file)) ?? '');
  // Where the compiler checks names, a test that ran lacks none.
  const areNamesChecked = files.length > 0 && files.every((file) => /\.(go|rs)$/.test(file));
  const lacksName =
    having('failed', ran(cases)).length > 0 && !areNamesChecked ? await missingNameJudge(sources, texts) : () => false;

  const judge = (test: TestCase): WithoutChange => {
    const runs = outcomes.get(test.id);
    // A test may also skip itself, or never be declared, where the new name is missing.
    if (!runs) return broke || test.file !== null || bodyOf(test, texts) !== null ? 'unloadable' : 'outside';
    const failures = having('failed', runs);
    if (failures.length === 0) return 'passes';
    return failures.every(({ message }) => lacksName(test, message)) ? 'unloadable' : 'fails';
  };
  return new Map(tests.map((test) => [test.id, judge(test)]));
}

async function runOnBase({ rig, change, tests, files }: Trial): Promise<{ cases: TestCase[]; broke: boolean }> {
  const borrowed = touchedPaths(change.files).filter(testFileMatcher(rig.settings.test));
  const written = oldCodeWithNewTests(await inlineChanges(rig, change.base, change.commit, change.files));
  const variant: Variant = { commit: change.base, borrowed: { commit: change.commit, files: borrowed }, written };
  const leavesSomeWhole = (removed: string): boolean =>
    !RUNS_UNASKED.test(removed) && tests.some(({ name }) => !removed.includes(` ${/^\w*/.exec(name)?.[0]}(`));
  const { whole, run } = await runWhatCompiles(rig, variant, files, leavesSomeWhole);
  const together = { cases: run.cases, broke: didNotLoad(whole) };
  if (run.problem?.kind !== 'broken') return together;
  // This throws where `test.select` is at fault, not the absence of the change.
  await runSelected(rig, change, files);
  const scripts = files.filter((file) => languageOf(file) === 'javascript');
  if (files.length === 1 || scripts.length > MOST_RUN_SINGLY || !selectLine(rig, scripts)) return together;
  // With mocha, one file that does not load leaves no report for the others.
  const singly: TestCase[][] = [];
  for (const file of scripts) singly.push((await runSuite(rig, variant, [file])).cases);
  return { ...together, cases: [...together.cases, ...singly.flat()] };
}

async function tryEmptied({ rig, change, tests, files, sources }: Trial): Promise<Findings> {
  if (tests.length === 0) return new Map();
  const written: Record<string, string> = {};
  for (const { path, before, after } of sources) {
    const emptied = await emptyNewFunctions(path, before, after);
    if (emptied !== null) written[path] = emptied;
  }
  if (Object.keys(written).length === 0) return new Map();
  const cases = ran((await runSuite(rig, { commit: change.commit, written }, files)).cases);
  const [seen, failed] = [new Set(idsOf(cases)), new Set(idsOf(having('failed', cases)))];
  return new Map(tests.filter(({ id }) => seen.has(id)).map(({ id }) => [id, failed.has(id) ? 'fails' : 'hollow']));
}

/** A test that fails whenever its file runs alone would otherwise prove any change. */
async function tryWithChange({ rig, change, tests, files }: Trial): Promise<Findings> {
  if (tests.length === 0 || !selectLine(rig, files)) return new Map();
  const failed = new Set(idsOf(having('failed', (await runSelected(rig, change, files)).cases)));
  return new Map(tests.filter(({ id }) => failed.has(id)).map(({ id }) => [id, 'unsteady']));
}

/** Where the runner does not name files, a new test is in one that changed, and an old one may be in any. */
async function filesHolding(rig: Rig, change: Change, tests: TestCase[]): Promise<string[]> {
  const isTest = testFileMatcher(rig.settings.test);
  const homeless = tests.filter(({ file }) => file === null);
  const old = new Set(idsOf(change.baseRun.cases));
  const changed = change.files.filter(({ deleted }) => !deleted).map(({ path }) => path);
  const guesses = homeless.some(({ id }) => old.has(id)) ? await listFiles(rig.place.root, change.commit) : changed;
  const likely = homeless.length > 0 ? guesses.filter((path) => isTest(path) && mayHoldTests(path)) : [];
  return [...new Set([...tests.flatMap(({ file }) => file ?? []), ...likely])];
}

async function changedSources({ place, settings }: Rig, change: Change): Promise<Source[]> {
  const isTest = testFileMatcher(settings.test);
  const sources: Source[] = [];
  for (const { path, from, deleted } of change.files) {
    if (deleted || isTest(path) || !languageOf(path)) continue;
    const before = from && (await readFileAt(place.root, change.base, from));
    sources.push({ path, before, after: (await readFileAt(place.root, change.commit, path)) ?? '' });
  }
  return sources;
}
