import type { Rig } from './checkout.ts';
import { beyond, idsOf } from './compare.ts';
import type { Guarded } from './originals.ts';
import { remember } from './results.ts';
import { runSuite } from './suite.ts';
import type { TestCase } from './test-case.ts';

// A name that holds the time or a random value differs between two runs of one commit, so its absence means nothing.

export function withSteadyNames({ tests, run }: Guarded): TestCase[] {
  const changing = new Set(run.changingNames);
  return tests.filter(({ id }) => !changing.has(id));
}

/** Runs the owner's commit again, and notes on its run the names that did not recur. Returns whether that is news. */
export async function learnChangingNames(rig: Rig, { commit, run }: Guarded): Promise<boolean> {
  const again = await runSuite(rig, { commit });
  const gone = beyond(run.cases, again.cases);
  // Tests that a crash hid have no new names in their place.
  if (again.problem || beyond(again.cases, run.cases).length < gone.length) return false;
  const names = new Set([...(run.changingNames ?? []), ...idsOf(gone)]);
  if (names.size === (run.changingNames?.length ?? 0)) return false;
  run.changingNames = [...names];
  await remember(rig, commit, run);
  return true;
}
