import { groupBy } from '../core/groups.ts';
import type { Feature, TrackedIssue } from '../core/mirror.ts';
import { some } from '../core/phrases.ts';
import type { LiveIssue } from './bd.ts';
import { impliedParent, issueContent, issueStatus, linkedIds } from './beads-issue.ts';

/** An issue with everything under it. */
export interface Tree {
  issue: LiveIssue;
  children: Tree[];
}

/** With children, an issue of these types has no work of its own. */
const GROUP_TYPES = ['epic', 'feature', 'milestone', 'molecule'];
const byNumberedId = new Intl.Collator('en', { numeric: true }).compare;

/** An issue with several parents appears once. */
export function treeOf(top: LiveIssue, issues: LiveIssue[]): Tree {
  const byParent = groupBy(issues, parentsOf);
  const seen = new Set([top.id]);
  const grow = (issue: LiveIssue): Tree => {
    const children = (byParent.get(issue.id) ?? []).filter(({ id }) => !seen.has(id));
    for (const { id } of children) seen.add(id);
    return { issue, children: children.map(grow) };
  };
  return grow(top);
}

/** Children come before their parent. */
export function nodesOf(tree: Tree): Tree[] {
  return [...tree.children.flatMap(nodesOf), tree];
}

export function featureOf(tree: Tree): Feature {
  const descendants = tree.children.flatMap(nodesOf).map(({ issue }) => issue);
  return { ...trackedIssue(tree.issue), descendants: descendants.sort(byUrgencyThenAge).map(trackedIssue) };
}

export function isGroup({ issue, children }: Tree): boolean {
  return children.length > 0 && GROUP_TYPES.includes(issue.issue_type ?? '');
}

export function isClosed({ issue }: Tree): boolean {
  return issueStatus(issue) === 'closed';
}

export function openChildren({ children }: Tree): string[] {
  return children.filter((child) => !isClosed(child)).map(({ issue }) => issue.id);
}

/** For each open issue that may not be started now, a sentence that says why. Its parent's reason holds it too. */
export function holdsIn(tree: Tree, blockers: Map<string, string[]>): Map<string, string> {
  const holds = new Map<string, string>();
  const visit = (node: Tree, inherited?: string): void => {
    const { id } = node.issue;
    const own = isClosed(node) ? undefined : (inherited ?? obstacle(node.issue, blockers, node === tree));
    const open = openChildren(node);
    const reason = own ?? (open.length > 0 ? `${id} waits for ${some(open)}.` : undefined);
    if (reason || isGroup(node)) holds.set(id, reason ?? `${id} has only to be closed.`);
    for (const child of node.children) visit(child, own);
  };
  visit(tree);
  return holds;
}

function obstacle(issue: LiveIssue, blockers: Map<string, string[]>, isFeature: boolean): string | undefined {
  const { id, assignee, defer_until } = issue;
  const status = issueStatus(issue);
  const blockedBy = blockers.get(id);
  if (blockedBy) return `${id} is blocked by ${some(blockedBy)}.`;
  // Whoever started the mission has chosen the feature, whatever its status.
  if (isFeature) return undefined;
  if (status === 'in_progress') return assignee ? `${id} is claimed by ${assignee}.` : undefined;
  if (status !== 'open') return `${id} is ${status}.`;
  return Date.parse(defer_until ?? '') > Date.now() ? `${id} is deferred.` : undefined;
}

function parentsOf(issue: LiveIssue): string[] {
  const linked = linkedIds(issue, 'parent-child');
  return linked.length > 0 ? linked : [impliedParent(issue.id) ?? []].flat();
}

function trackedIssue(issue: LiveIssue): TrackedIssue {
  return { id: issue.id, ...issueContent(issue), blockers: linkedIds(issue, 'blocks') };
}

function byUrgencyThenAge(a: LiveIssue, b: LiveIssue): number {
  const age = Date.parse(a.created_at ?? '') - Date.parse(b.created_at ?? '');
  return (a.priority ?? 2) - (b.priority ?? 2) || age || byNumberedId(a.id, b.id);
}
