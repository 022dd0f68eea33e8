import * as z from 'zod';
import type { Priority } from '../core/vocabulary.ts';
import { listEntries, prose, sections } from './text.ts';

const text = z.string().nullish();

/** An export and `bd list` give edges; `bd show` gives the whole issue at the other end. */
const link = z.union([
  z
    .object({ depends_on_id: z.string(), type: text })
    .transform((edge) => ({ id: edge.depends_on_id, type: edge.type })),
  z
    .object({ id: z.string(), dependency_type: text })
    .transform((other) => ({ id: other.id, type: other.dependency_type })),
]);

/** Beads leaves out whatever is empty. */
export const beadsIssue = z.object({
  id: z.string().trim().min(1),
  title: z.string(),
  status: text,
  priority: z.int().nullish(),
  issue_type: text,
  description: text,
  design: text,
  notes: text,
  acceptance_criteria: text,
  parent: text,
  dependencies: z.array(link).nullish(),
  created_at: text,
  updated_at: text,
});

export type BeadsIssue = z.infer<typeof beadsIssue>;

export interface IssueContent {
  title: string;
  description: string;
  criteria: string[];
  priority: Priority;
  finished: boolean;
}

/** Beads counts from 0 to 4, and has one level more than we do. */
const PRIORITY_BY_NUMBER: Priority[] = ['critical', 'high', 'medium', 'low'];

export function issueContent(issue: BeadsIssue): IssueContent {
  return {
    title: issue.title.replace(/\s+/g, ' ').trim() || issue.id,
    description: sections(issue.description, { Design: issue.design, Notes: issue.notes }),
    criteria: listEntries(prose(issue.acceptance_criteria)),
    priority: PRIORITY_BY_NUMBER[Math.max(issue.priority ?? 2, 0)] ?? 'low',
    finished: issueStatus(issue) === 'closed',
  };
}

export function issueStatus(issue: BeadsIssue): string {
  return issue.status?.trim().toLowerCase() || 'open';
}

/** Beads takes `a.1` for a child of `a` even where no edge says so. */
export function impliedParent(id: string): string | undefined {
  return /^(.+)\.\d+$/.exec(id)?.[1];
}

/** The ids at the other end of the issue's edges of one type: its blockers, or its parents. */
export function linkedIds(issue: BeadsIssue, type: 'blocks' | 'parent-child'): string[] {
  return (issue.dependencies ?? []).filter((edge) => (edge.type || 'blocks') === type).map(({ id }) => id);
}
