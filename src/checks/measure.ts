import { some } from '../core/phrases.ts';
import { addedLines, changedFiles, diffSize, type FileChange, touchedPaths } from '../git/diffs.ts';
import { Blocked } from '../system/errors.ts';
import { type Comparison, compareWithBase, failureFault, runAlso } from './baseline.ts';
import type { Rig } from './checkout.ts';
import { beyond, having, idsOf, ran } from './compare.ts';
import { changesOnlyTests, inlineChanges, withoutInlineTests } from './compiled/inline-tests.ts';
import { changedTestConfiguration } from './configuration.ts';
import { coverageFault, filesWithIgnoreMarks, measureCoverage, sourceLines } from './coverage.ts';
import { grade, type Mapped, mapCriteria, mappingFault, strongest, weakProofFault } from './criteria.ts';
import type { Assignment, Evidence, Fault } from './evidence.ts';
import { testFileMatcher } from './file-kinds.ts';
import { testFinder } from './names.ts';
import type { Guarded } from './originals.ts';
import { tryWithoutChange } from './proof.ts';
import { protect } from './protection.ts';
import { remarksOnNames, remarksOnProof, remarksOnTests } from './remarks.ts';
import { resultFor } from './results.ts';

/** What every check works from, and the evidence that each adds to. */
interface Inquiry extends Comparison {
  rig: Rig;
  assignment: Assignment;
  changes: FileChange[];
  mapped: Mapped[];
  evidence: Evidence;
}

type Check = (inquiry: Inquiry) => Fault | undefined | Promise<Fault | undefined>;

// In order; the first fault ends the measurement.
const BUILD_CHECKS: Check[] = [nothingFails, oldTestsHold, otherCommandsPass];
const PROOF_CHECKS: Check[] = [
  authorBrokeNothing,
  oldTestsHold,
  criteriaHaveTests,
  nothingFails,
  otherCommandsPass,
  changeIsProved,
];

/** Runs the board's checks on a commit. With `fresh`, the commit's suite is run even if its result is known. */
export async function measure(rig: Rig, assignment: Assignment, fresh = false): Promise<Evidence> {
  const { base, commit, waived, proof } = assignment;
  const changes = await changedFiles(rig.place.root, base, commit);
  const evidence = await describeChange(rig, assignment, changes);
  if (changes.length === 0) {
    return { ...evidence, fault: { of: 'builder', reason: 'The branch has no change against the base.', detail: '' } };
  }
  if (waived) {
    const untested = { status: 'untested', tests: [] as string[] } as const;
    const criteria = proof?.criteria.map(({ id }) => ({
      id,
      ...untested,
      why: proof.mapping.manual[id] ?? 'the checks were waived',
    }));
    return { ...evidence, waived, criteria };
  }

  const comparison = await compareWithBase(rig, assignment, fresh);
  Object.assign(evidence, describeRun(comparison), { command: rig.settings.test.command });
  if (comparison.fault) return { ...evidence, fault: comparison.fault };
  evidence.remarks = await remarksOnTests(rig, assignment, comparison, changes);
  const mapped = proof ? mapCriteria(proof, comparison.head) : [];
  if (proof) evidence.criteria = mapped.map((criterion) => grade(criterion, null, new Set()));
  for (const check of proof ? PROOF_CHECKS : BUILD_CHECKS) {
    evidence.fault = await check({ ...comparison, rig, assignment, changes, mapped, evidence });
    if (evidence.fault) break;
  }
  return evidence;
}

async function describeChange(rig: Rig, assignment: Assignment, changes: FileChange[]): Promise<Evidence> {
  const { base, commit, approved } = assignment;
  const isTest = testFileMatcher(rig.settings.test);
  const [size, testConfiguration, sinceApproval] = await Promise.all([
    diffSize(rig.place.root, base, commit),
    changedTestConfiguration(rig, base, commit, changes),
    changedFiles(rig.place.root, approved ?? commit, commit),
  ]);
  const inline = await inlineChanges(rig, approved ?? commit, commit, sinceApproval);
  const onlyTests = touchedPaths(inline.filter(changesOnlyTests));
  return {
    base,
    commit,
    size,
    newTests: [],
    failingOnBase: [],
    flaky: [],
    also: [],
    changedTests: assignment.changedTests.map((test) => ({ ...test, excused: [] })),
    testConfiguration,
    unreviewed: touchedPaths(sinceApproval).filter((path) => !isTest(path) && !onlyTests.includes(path)),
    remarks: [],
  };
}

function describeRun({ base, head, failing }: Comparison): Partial<Evidence> {
  const failed = having('failed', head.cases);
  return {
    totals: {
      passed: having('passed', head.cases).length,
      failed: failed.length,
      skipped: having('skipped', head.cases).length,
    },
    newTests: idsOf(beyond(ran(head.cases), base.cases)),
    failingOnBase: idsOf(beyond(failed, failing)),
    flaky: head.flaky ?? [],
  };
}

function nothingFails({ failing, head, mapped }: Inquiry): Fault | undefined {
  // A criterion's test must pass, even one that already failed on the base.
  const named = having(
    'failed',
    mapped.flatMap(({ tests }) => tests),
  );
  return failureFault('builder', [...new Set([...named, ...failing])], head);
}

/** The tester answers for a file that does not load and for an old test that it broke; a new failure is the builder's. */
function authorBrokeNothing({ failing, base, head, mapped }: Inquiry): Fault | undefined {
  const named = new Set(mapped.flatMap(({ tests }) => tests));
  const novel = new Set(beyond(failing, having('passed', base.cases)));
  return failureFault(
    'author',
    failing.filter((test) => test.loadFailure || !(novel.has(test) || named.has(test))),
    head,
  );
}

function criteriaHaveTests({ mapped, head, base }: Inquiry): Fault | undefined {
  return mappingFault(mapped, head, base);
}

async function oldTestsHold({ rig, assignment, base, head, evidence }: Inquiry): Promise<Fault | undefined> {
  const ofBase: Guarded = {
    owner: 'the base',
    commit: assignment.base,
    tests: ran(having('passed', base.cases)),
    run: base,
  };
  for (const guarded of [ofBase, ...(await testerTests(rig, assignment))]) {
    const { fault, changedTests, flaky } = await protect(
      rig,
      guarded,
      assignment.commit,
      head,
      assignment.changedTests,
    );
    for (const [index, test] of evidence.changedTests.entries())
      test.excused = [...new Set([...test.excused, ...(changedTests[index]?.excused ?? [])])];
    evidence.flaky = [...new Set([...evidence.flaky, ...flaky])];
    if (fault) return fault;
  }
  evidence.remarks.push(...remarksOnNames(base));
  return undefined;
}

async function testerTests(rig: Rig, { testerWork }: Assignment): Promise<Guarded[]> {
  if (!testerWork) return [];
  const run = await resultFor(rig, testerWork.commit);
  const written = ran(run.cases);
  const added = beyond(written, (await resultFor(rig, testerWork.since)).cases);
  const tests = [...new Set([...added, ...testerWork.names.flatMap(testFinder(written))])];
  return [{ owner: 'the tester', commit: testerWork.commit, tests, run }];
}

async function otherCommandsPass({ rig, assignment, evidence }: Inquiry): Promise<Fault | undefined> {
  const { also, fault } = await runAlso(rig, assignment);
  evidence.also = also;
  return fault;
}

async function changeIsProved(inquiry: Inquiry): Promise<Fault | undefined> {
  const { rig, assignment, changes, base, mapped, evidence } = inquiry;
  const flaky = new Set([...assignment.knownFlaky, ...evidence.flaky]);
  const tests = mapped.filter(({ kind }) => kind === 'new').flatMap(({ tests }) => tests);
  const withoutChange = await tryWithoutChange(rig, { ...assignment, files: changes, baseRun: base }, tests);
  evidence.criteria = mapped.map((criterion) => grade(criterion, withoutChange, flaky));
  evidence.remarks.push(...remarksOnProof(evidence.criteria));
  evidence.dependsOnChange = mapped.some((criterion) =>
    ['fails', 'unloadable'].includes(strongest(criterion, withoutChange, flaky) ?? ''),
  );
  const weak = weakProofFault(mapped, withoutChange, flaky);
  const uncovered = await changeIsCovered(inquiry);
  // A weak proof is tolerated the second time, and must not carry a gap in coverage through with it.
  if (!weak || !uncovered) return uncovered ?? weak;
  return {
    of: 'author',
    alsoWeak: true,
    reason: `${weak.reason} ${uncovered.reason}`,
    detail: `${weak.detail}\n\n${uncovered.detail}`,
  };
}

async function changeIsCovered({ rig, assignment, head, evidence }: Inquiry): Promise<Fault | undefined> {
  if (head.coverage === undefined) return undefined;
  if (typeof head.coverage === 'string') {
    throw new Blocked(
      `The test command gives no coverage report, on the base either. ${head.coverage}.`,
      'Make test.command write it, or remove test.lcov from constellation.json. No retry was spent.',
    );
  }
  const added = await addedLines(rig.place.root, assignment.base, assignment.commit);
  const lines = await withoutInlineTests(rig, assignment.commit, sourceLines(added, rig.settings.test));
  const marked = filesWithIgnoreMarks(lines);
  if (marked.length > 0)
    evidence.remarks.push(`The change tells the coverage tool to ignore lines in ${some(marked, 10)}.`);
  evidence.coverage = measureCoverage(lines, head.coverage, rig.settings.test.minCoverage);
  return coverageFault(evidence.coverage);
}
