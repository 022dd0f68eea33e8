import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../git/git.ts';
import { contentHash } from '../git/status.ts';
import { redactText } from '../secrets/copied.ts';
import { Blocked } from '../system/errors.ts';
import { readOwnJson, writeDurably } from '../system/files.ts';
import { hash } from '../system/hash.ts';
import type { Rig, Variant } from './checkout.ts';
import { having, idsOf } from './compare.ts';
import { runSuite, type SuiteRun, selectLine } from './suite.ts';
import type { TestCase } from './test-case.ts';

export interface Result extends SuiteRun {
  /** It comes from an earlier run on the same tree. */
  recalled?: boolean;
}

const HOUR_MS = 3_600_000;
const KEPT_MS = 14 * 24 * HOUR_MS;

/** The whole suite's result for a commit, run only if this tree has not been run with these settings. */
export async function resultFor(rig: Rig, commit: string): Promise<Result> {
  const name = await cacheName(rig, commit);
  for (const cache of rig.caches) {
    const stored = readOwnJson<SuiteRun & { at: number }>(join(cache, name));
    // A failure may have been the machine's, and must not excuse that test for ever.
    const lasts = stored?.cases.some(isFailed) ? HOUR_MS : KEPT_MS;
    if (stored && Date.now() - stored.at < lasts) return { ...stored, recalled: true };
  }
  return runAfresh(rig, commit);
}

export async function runAfresh(rig: Rig, commit: string): Promise<SuiteRun> {
  let run = await runSuite(rig, { commit });
  // A set-up uses the network, and one lost connection must neither cost a retry nor leave the base unguarded.
  if (run.problem?.kind === 'setup') run = await runSuite(rig, { commit });
  await remember(rig, commit, run);
  return run;
}

export async function remember(rig: Rig, commit: string, { recalled: _, ...run }: Result): Promise<void> {
  if (run.problem || typeof run.coverage === 'string') return forget(rig, commit);
  const [cache] = rig.caches;
  writeDurably(
    join(cache, await cacheName(rig, commit)),
    JSON.stringify({ ...(await redacted(rig, run)), at: Date.now() }),
  );
  for (const old of readdirSync(cache).map((name) => join(cache, name))) {
    if (Date.now() - (statSync(old, { throwIfNoEntry: false })?.mtimeMs ?? 0) > KEPT_MS) rmSync(old, { force: true });
  }
}

export async function forget(rig: Rig, commit: string): Promise<void> {
  rmSync(join(rig.caches[0], await cacheName(rig, commit)), { force: true });
}

/** Joins two runs of the same code: a test that passed in one and failed in the other is flaky, and counts as passed. */
export function reconcile(first: SuiteRun, second: SuiteRun): SuiteRun {
  if (second.problem) return first;
  const failures = new Map(having('failed', first.cases).map((test) => [test.id, test]));
  const passedBefore = new Set(idsOf(having('passed', first.cases)));
  const isFluke = (id: string): boolean => passedBefore.has(id) && !failures.has(id);
  const skippedBefore = new Set(idsOf(having('skipped', first.cases)));
  const cases = second.cases.map((test): TestCase => {
    // Being skipped the second time does not clear a failure.
    if (test.status === 'skipped' && !skippedBefore.has(test.id)) return failures.get(test.id) ?? test;
    return isFailed(test) && isFluke(test.id) ? { ...test, status: 'passed', message: '' } : test;
  });
  const standing = failedIds(cases);
  const flaky = [...failures.keys(), ...failedIds(second.cases)].filter((id) => !standing.has(id));
  return { ...second, cases, flaky: [...new Set([...(first.flaky ?? []), ...flaky])] };
}

/** Runs some files of an untouched commit, to learn which tests they hold. If that breaks, `test.select` is at fault. */
export async function runSelected(rig: Rig, variant: Pick<Variant, 'commit'>, files: string[]): Promise<SuiteRun> {
  if (!selectLine(rig, files)) return resultFor(rig, variant.commit);
  const run = await runSuite(rig, variant, files);
  if (run.problem?.kind !== 'broken') return run;
  throw new Blocked(
    `test.select does not work where test.command does: ${run.problem.text}.\n${run.output.slice(-600)}`,
    'Correct "select" in constellation.json, or remove it to run the whole suite each time.',
  );
}

async function redacted(rig: Rig, run: SuiteRun): Promise<SuiteRun> {
  const cases: TestCase[] = [];
  for (const test of run.cases)
    cases.push(test.message ? { ...test, message: await redactText(rig, test.message) } : test);
  return { ...run, cases, output: await redactText(rig, run.output) };
}

function isFailed({ status }: TestCase): boolean {
  return status === 'failed';
}

function failedIds(cases: TestCase[]): Set<string> {
  return new Set(idsOf(cases.filter(isFailed)));
}

async function cacheName({ place, settings }: Rig, commit: string): Promise<string> {
  const { setup, copy, test } = settings;
  const tree = await git(place.root, ['rev-parse', `${commit}^{tree}`]);
  const copied = copy.filter((path) => statSync(join(place.root, path), { throwIfNoEntry: false })?.isFile());
  return `${hash([tree, process.version, setup, test.command, test.junit, test.lcov, copied.map((path) => contentHash(place.root, path))])}.json`;
}
