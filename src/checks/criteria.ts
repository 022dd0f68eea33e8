import { some } from '../core/phrases.ts';
import { nearest } from '../system/nearest.ts';
import { beyond, describeTests, having, idsOf, ran } from './compare.ts';
import type { Assignment, Evidence, Fault } from './evidence.ts';
import { testFinder } from './names.ts';
import { FINDINGS, type WithoutChange } from './proof.ts';
import type { SuiteRun } from './suite.ts';
import type { TestCase } from './test-case.ts';

type Proof = NonNullable<Assignment['proof']>;
type Measured = NonNullable<Evidence['criteria']>[number];

/** A criterion with the tests that the tester's names stand for. */
export interface Mapped {
  id: string;
  kind: 'new' | 'kept';
  tests: TestCase[];
  /** Names that stand for no test that ran. */
  unknown: string[];
  manual?: string;
}

const WHY: Record<Exclude<WithoutChange, 'fails'>, string> = {
  unloadable: 'its tests do not load without the change, or hang, so none could be seen to run and fail',
  outside: 'its tests stand outside test.files, so they could not be run without the change',
  unsteady: 'its tests fail with the change too when their files are run alone, so they prove nothing',
  hollow: 'its tests pass without the change too: they still pass with the new functions emptied',
  passes: 'its tests pass without the change too',
};

export function mapCriteria({ criteria, mapping }: Proof, head: SuiteRun): Mapped[] {
  const find = testFinder(head.cases);
  return criteria.map(({ id, kind }) => {
    const found = (mapping.tests[id] ?? []).map((name) => ({ name, tests: find(name) }));
    const unknown = found.filter(({ tests }) => tests.length === 0 || ran(tests).length < tests.length);
    const tests = [...new Set(found.flatMap(({ tests }) => ran(tests)))];
    return { id, kind, tests, unknown: unknown.map(({ name }) => name), manual: mapping.manual[id] };
  });
}

/** Every criterion has tests that exist, or is left to a person. */
export function mappingFault(mapped: Mapped[], head: SuiteRun, base: SuiteRun): Fault | undefined {
  const faulty = mapped.filter(({ tests, unknown, manual }) => unknown.length > 0 || (tests.length === 0 && !manual));
  if (faulty.length === 0) return undefined;
  const known = idsOf(ran(head.cases));
  const lines = faulty.flatMap(({ id, unknown }) => {
    if (unknown.length === 0) return `- ${id} is under neither "tests" nor "manual".`;
    return unknown
      .slice(0, 10)
      .map((name) => `- ${id}: "${name}" is missing or skipped. Nearest: ${nearest(name, known, 3).join(' | ')}`);
  });
  const added = idsOf(beyond(ran(head.cases), base.cases));
  const detail = `${lines.join('\n')}\n\nTests that this branch adds:\n${some(added, 60, '\n') || 'none'}`;
  const named = faulty.map(({ id, unknown }) => (unknown[0] ? `${id} ("${unknown[0]}")` : id));
  return { of: 'author', reason: `No test that ran was found for ${some(named)}.`, detail };
}

/** Without `withoutChange`, no criterion gets further than `passed`. */
export function grade(
  criterion: Mapped,
  withoutChange: Map<string, WithoutChange> | null,
  flaky: Set<string>,
): Measured {
  const measured = { id: criterion.id, tests: idsOf(criterion.tests) };
  if (having('failed', criterion.tests).length > 0) return { ...measured, status: 'failed' };
  if (criterion.unknown.length > 0) return { ...measured, status: 'pending' };
  if (criterion.tests.length === 0) {
    return criterion.manual
      ? { ...measured, status: 'untested', why: criterion.manual }
      : { ...measured, status: 'pending' };
  }
  if (criterion.kind === 'kept') return { ...measured, status: 'passed', why: 'kept: behaviour that must not change' };
  if (!withoutChange) return { ...measured, status: 'pending' };
  const finding = strongest(criterion, withoutChange, flaky);
  if (finding === 'fails') return { ...measured, status: 'proved' };
  return { ...measured, status: 'passed', why: finding ? WHY[finding] : 'its tests are flaky, so they prove nothing' };
}

export function strongest(
  { kind, tests }: Mapped,
  withoutChange: Map<string, WithoutChange>,
  flaky: Set<string>,
): WithoutChange | undefined {
  const seen = tests.filter(({ id }) => kind === 'new' && !flaky.has(id)).map(({ id }) => withoutChange.get(id));
  return FINDINGS.find((finding) => seen.includes(finding));
}

/** A new criterion whose tests all pass without the change. */
export function weakProofFault(
  mapped: Mapped[],
  withoutChange: Map<string, WithoutChange>,
  flaky: Set<string>,
): Fault | undefined {
  const weak = mapped.flatMap((criterion) => {
    const finding = strongest(criterion, withoutChange, flaky);
    return finding === 'passes' || finding === 'hollow' ? [{ ...criterion, why: WHY[finding] }] : [];
  });
  if (weak.length === 0) return undefined;
  const lists = weak.map(({ id, why, tests }) => `${id}: ${why}.\n${describeTests(tests)}`);
  return {
    of: 'author',
    weak: true,
    reason: `The tests of ${some(
      weak.map(({ id }) => id),
      10,
    )} pass without the change, or with its new functions emptied, so they prove nothing.`,
    detail: `${lists.join('\n\n')}\n\nGive each a test that asserts on a result which only the change produces. A test of changed old code belongs in a file that imports nothing new, so that it can run on the base.`,
  };
}
