import { some } from '../../core/phrases.ts';
import type { Item, Task } from '../../core/schema.ts';
import { isSubtask } from '../../core/task.ts';
import { type Exchange, unfiledBugs, untoldStatus } from '../../core/tracking.ts';
import { redactText } from '../../secrets/copied.ts';
import { hash } from '../../system/hash.ts';
import { BdRefusal, closeIssue, createBug, type LiveIssue, setStatus } from '../../trackers/bd.ts';
import { isClosed, isGroup, nodesOf, openChildren, type Tree, treeOf } from '../../trackers/bd-tree.ts';
import { issueStatus } from '../../trackers/beads-issue.ts';
import type { Context } from '../context.ts';

// Each write looks first at what Beads has, so it can be repeated, and is then noted on the issue as it was listed.

interface Closing {
  node: Tree;
  /** Absent for an issue that only groups others. */
  item?: Item;
}

/** Brings the issues' statuses in line with the board. `refusals` says why some could not be closed. */
export async function tellStatuses(
  context: Context,
  task: Task,
  tree: Tree,
  issues: LiveIssue[],
): Promise<{ told: Exchange['told']; refusals: string[] }> {
  const told: Exchange['told'] = {};
  const closings: Closing[] = [];
  for (const item of [...task.subtasks, task]) {
    const status = untoldStatus(task, item);
    if (!status) continue;
    told[item.id] = status;
    // It may have left the feature, or been deleted, while it was built.
    const issue = issues.find(({ id }) => id === item.origin?.id);
    if (!issue) continue;
    if (status === 'closed') closings.push({ node: treeOf(issue, issues), item });
    else if (status === 'open' ? issueStatus(issue) === 'in_progress' : issueStatus(issue) !== status) {
      await setStatus(context.place.root, issue.id, status);
      issue.status = status;
    }
  }
  const groups = tree.children.flatMap(nodesOf).filter(isGroup);
  const refused = await closeAll(context, task, [...groups.map((node) => ({ node })), ...closings]);
  for (const { item } of refused.keys()) {
    if (item) told[item.id] = isSubtask(item) ? 'closing' : 'in_progress';
  }
  return { told, refusals: [...refused.values()] };
}

/** Files each new bug under the feature. One that a crashed call had filed is found by its reference. */
export async function fileBugs(
  context: Context,
  task: Task,
  feature: LiveIssue,
  issues: LiveIssue[],
): Promise<Exchange['filed']> {
  const filed: Exchange['filed'] = {};
  for (const bug of unfiledBugs(task)) {
    // Boards in other clones have the same task ids.
    const reference = `constellation:${bug.id}:${hash(task.createdAt).slice(0, 8)}`;
    const source = task.subtasks.find(({ id }) => id === bug.bugIn)?.origin?.id ?? feature.id;
    const title = await redactText(context, bug.title);
    const description = await redactText(context, `${bug.description}\n\nFound while building ${source}.`);
    const issue =
      issues.find(({ external_ref }) => external_ref === reference) ??
      (await createBug(context.place.root, { parent: feature.id, title, description, reference }));
    filed[bug.id] = issue.id;
  }
  return filed;
}

/** Goes round until no more will close, since closing one can free another. Returns those refused, and why. */
async function closeAll(context: Context, task: Task, closings: Closing[]): Promise<Map<Closing, string>> {
  const refused = new Map<Closing, string>();
  const stillOpen = closings.filter(({ node }) => !isClosed(node));
  for (const closing of stillOpen) {
    const refusal = await close(context, task, closing);
    if (refusal) refused.set(closing, refusal);
  }
  return stillOpen.some(({ node }) => isClosed(node)) ? closeAll(context, task, stillOpen) : refused;
}

/** Never forced: what Beads refuses is for a person to settle. */
async function close({ place }: Context, task: Task, { node, item }: Closing): Promise<string | undefined> {
  const { issue } = node;
  const open = openChildren(node);
  if (open.length > 0) return item && `${issue.id} has open children: ${some(open)}.`;
  const where = task.pr?.url ?? `the branch ${task.branch}`;
  try {
    await closeIssue(place.root, issue.id, item ? `Done as ${item.id}, in ${where}` : 'All of its children are closed');
  } catch (error) {
    if (error instanceof BdRefusal && /cannot close/i.test(error.message)) return `${error.message}.`;
    throw error;
  }
  issue.status = 'closed';
  return undefined;
}
