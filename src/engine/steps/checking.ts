import type { Assignment } from '../../checks/evidence.ts';
import type { Item, Task } from '../../core/schema.ts';
import type { Event } from '../../core/transition.ts';
import { redactAll } from '../../secrets/copied.ts';
import { recordFile } from '../../store/records.ts';
import { writeDurably } from '../../system/files.ts';
import { hash } from '../../system/hash.ts';
import { type Context, rigFor, waiver } from '../context.ts';
import { awaitJob } from '../jobs/requests.ts';
import { tipOf } from './collecting.ts';
import { requireTests } from './starting.ts';
import { openWorktree } from './workplace.ts';

/** Has the branch measured, and files the evidence. */
export async function check(context: Context, task: Task, item: Item, proves: boolean): Promise<Event> {
  requireTests(context, task);
  await openWorktree(context, task, item);
  const assignment = assignmentFor(context, task, item, await tipOf(context, item), proves);
  context.progress(`Checking ${item.id} at ${assignment.commit.slice(0, 7)}`);
  const rig = rigFor(context, task);
  // Waived checks only read git, so they need no worker and no turn behind another task's tests.
  const found = assignment.waived
    ? await (await import('../../checks/measure.ts')).measure(rig, assignment)
    : await awaitJob(context, task, { kind: 'measure', rig, assignment });
  const fault = await redactAll(context, found.fault);
  const name = `evidence-${hash(found)}.json`;
  writeDurably(recordFile(context.place, task, name), JSON.stringify({ ...found, fault }));
  const { commit, criteria, flaky, unreviewed } = found;
  return {
    kind: 'measured',
    item: item.id,
    measurement: { commit, evidence: name, fault, criteria, flaky, unreviewed },
  };
}

export function assignmentFor(
  { settings }: Context,
  task: Task,
  item: Item,
  commit: string,
  proves: boolean,
): Assignment {
  const criteria = task.criteria.map(({ id, kind }) => ({ id, kind }));
  return {
    base: item.baseCommit ?? commit,
    commit,
    waived: waiver(settings, task),
    proof: proves ? { criteria, mapping: task.mapping ?? { tests: {}, manual: {} } } : undefined,
    changedTests: task.changedTests ?? [],
    testerWork: task.testerWork,
    approved: task.approval?.commit,
    knownFlaky: task.flaky ?? [],
  };
}
