import { plural, some } from '../core/phrases.ts';
import { listFiles } from '../git/diffs.ts';
import { Blocked } from '../system/errors.ts';
import { describeEnd, type ShellResult } from '../system/shell.ts';
import { checkOut, type Rig, runInCheckout } from './checkout.ts';
import { beyond, describeTests, having, idsOf, ran } from './compare.ts';
import type { Assignment, Evidence, Fault } from './evidence.ts';
import { testFileMatcher } from './file-kinds.ts';
import { forget, type Result, reconcile, remember, resultFor, runAfresh } from './results.ts';
import { runSuite, type SuiteRun } from './suite.ts';
import type { TestCase } from './test-case.ts';

// What works on the base and breaks on the branch is the branch's fault. What breaks on both is not.

export interface Comparison {
  base: SuiteRun;
  head: SuiteRun;
  /** Tests that fail on the branch, twice, and not on the base. */
  failing: TestCase[];
  /** The suite as a whole broke on the branch. */
  fault?: Fault;
}

export async function compareWithBase(rig: Rig, assignment: Assignment, fresh: boolean): Promise<Comparison> {
  const { commit } = assignment;
  let base: Result = await resultFor(rig, assignment.base);
  let head: SuiteRun = await (fresh ? runAfresh : resultFor)(rig, commit);
  const failing = (): TestCase[] => beyond(having('failed', head.cases), having('failed', base.cases));
  if (!head.problem && failing().length > 0) {
    // The whole suite again: a test that the change broke only in the company of others would pass alone.
    head = reconcile(head, await runSuite(rig, { commit }));
    await remember(rig, commit, head);
  }
  const lostCoverage = (): boolean => typeof head.coverage === 'string' && typeof base.coverage === 'object';
  const brokeOldTests = beyond(failing(), having('passed', base.cases)).length < failing().length;
  // The machine may have changed since the base was measured.
  if (base.recalled && (head.problem || lostCoverage() || brokeOldTests))
    base = await remeasureBase(rig, assignment, base);

  const comparison = { base, head, failing: failing() };
  if (troubleOf(head) && troubleOf(base) && !(await isFirstSuite(rig, assignment.base, head))) {
    await Promise.all([assignment.base, commit].map((version) => forget(rig, version)));
    throw new Blocked(
      `The tests cannot be run on the base either: ${troubleOf(base)}.\n${base.output.slice(-600)}`.trim(),
      'Mend the machine, or "setup" and "test" in constellation.json, then run the same command again. No retry was spent.',
    );
  }
  if (head.problem && base.problem) {
    const reason = 'No test ran, and the base has none either: write the first, where the test command finds it.';
    return { ...comparison, fault: { of: 'author', reason, detail: head.output } };
  }
  const problem =
    head.problem?.text ??
    (lostCoverage() && comparison.failing.length === 0 ? `coverage is lost. ${head.coverage}` : null);
  return problem
    ? { ...comparison, fault: { of: 'author', reason: `On the branch, ${problem}.`, detail: head.output } }
    : comparison;
}

/** Files that do not load are excused like any failure that the base has too, but not where they are all there is. */
function troubleOf({ problem, cases }: SuiteRun): string | undefined {
  return problem?.text ?? (ran(cases).length === 0 ? 'no test file loads' : undefined);
}

async function remeasureBase(rig: Rig, { base, commit }: Assignment, earlier: SuiteRun): Promise<SuiteRun> {
  const now = await runAfresh(rig, base);
  const regressed = beyond(having('failed', now.cases), having('failed', earlier.cases));
  if (regressed.length === 0) return now;
  await Promise.all([base, commit].map((version) => forget(rig, version)));
  throw new Blocked(
    `Tests that passed on the base earlier now fail there, so the machine has changed: ${some(idsOf(regressed))}.`,
    'Mend the cause, then run the same command again. If they go on failing on the base, they are excused.',
  );
}

export function failureFault(of: Fault['of'], failing: TestCase[], head: SuiteRun): Fault | undefined {
  if (failing.length === 0) return undefined;
  const isSelfExplaining = failing.every(({ loadFailure }) => !loadFailure);
  return {
    of,
    reason: `${plural(failing.length, 'test')} failed in the board's run: ${some(idsOf(failing))}.`,
    detail: describeTests(failing) + (isSelfExplaining ? '' : `\n\nThe end of the output:\n${head.output}`),
  };
}

export async function runAlso(rig: Rig, { base, commit }: Assignment): Promise<Pick<Evidence, 'also' | 'fault'>> {
  const also: Evidence['also'] = [];
  const { settings } = rig;
  const runAll = async (version: string, commands: string[]): Promise<Map<string, ShellResult>> => {
    const results = new Map<string, ShellResult>();
    const failedSetup = commands.length > 0 ? await checkOut(rig, { commit: version }) : null;
    for (const command of commands) results.set(command, failedSetup ?? (await runInCheckout(rig, command)));
    return results;
  };
  const onBranch = await runAll(commit, settings.test.also);
  const onBase = await runAll(
    base,
    settings.test.also.filter((command) => onBranch.get(command)?.exitCode !== 0),
  );
  for (const [command, result] of onBranch) {
    if (onBase.get(command)?.exitCode === 0) {
      return {
        also,
        fault: {
          of: 'author',
          reason: `\`${command}\` ${describeEnd(result)}, and passes on the base.`,
          detail: result.output,
        },
      };
    }
    also.push({ command, result: result.exitCode === 0 ? 'passed' : 'fails on the base too' });
  }
  return { also };
}

/** In a repository that has no tests yet, an empty run is the fault of whoever should have written the first. */
async function isFirstSuite(rig: Rig, base: string, head: SuiteRun): Promise<boolean> {
  return (
    (head.problem?.kind ?? 'empty') === 'empty' &&
    !(await listFiles(rig.place.root, base)).some(testFileMatcher(rig.settings.test))
  );
}
