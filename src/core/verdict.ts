import type { ChangedTest, Criterion, Mapping } from './schema.ts';
import { LEAST_CONFIDENCE } from './workflows.ts';

export interface Finding {
  severity: 'critical' | 'blocker' | 'warning';
  where: string;
  text: string;
}

export interface PlannedSubtask {
  title: string;
  files: string[];
  criteria: string[];
  /** Positions in the plan, from 1. */
  after: number[];
}

export interface Plan {
  kind: 'plan';
  hasSpec: boolean;
  criteria: Pick<Criterion, 'id' | 'text' | 'kind'>[];
  subtasks: PlannedSubtask[];
}

export interface Review {
  kind: 'review';
  approved: boolean;
  criteria: Record<string, 'met' | 'unmet'>;
  findings: Finding[];
}

/** A verdict block, once read and checked. It is still only the agent's claim. */
export type Verdict =
  | { kind: 'blocked'; reason: string }
  | Plan
  | { kind: 'validation'; confidence: number; guards: string[]; questions: string[] }
  | { kind: 'facts' }
  | { kind: 'build'; complete: boolean; reason?: string; changedTests: ChangedTest[]; mapping?: Mapping }
  | Review
  | { kind: 'test'; passed: boolean; mapping: Mapping; changedTests: ChangedTest[]; findings: Finding[] };

/** What stands against approval, whichever word the reviewer chose. */
export function objections(review: Review): string[] {
  const unmet = Object.keys(review.criteria).filter((id) => review.criteria[id] === 'unmet');
  const serious = review.findings.filter((finding) => finding.severity !== 'warning');
  const all = [...unmet.map((id) => `${id} is unmet`), ...serious.map(describeFinding)];
  if (review.approved || all.length > 0) return all;
  return review.findings.length > 0 ? review.findings.map(describeFinding) : ['see the report'];
}

export function describeFinding({ where, text }: Finding): string {
  return where ? `${where}: ${text}` : text;
}

/** The one word by which a run is listed. */
export function verdictWord(verdict: Verdict): string {
  switch (verdict.kind) {
    case 'blocked':
      return 'BLOCKED';
    case 'plan':
      return 'READY';
    case 'validation':
      return `${verdict.confidence >= LEAST_CONFIDENCE ? 'CLEAR' : 'UNCLEAR'} ${verdict.confidence}/5`;
    case 'facts':
      return 'COMPLETE';
    case 'build':
      return verdict.complete ? 'COMPLETE' : 'FAILED';
    case 'review':
      return objections(verdict).length === 0 ? 'APPROVED' : 'REJECTED';
    case 'test':
      return verdict.passed ? 'PASS' : 'FAIL';
  }
}
