import { clip, some } from '../core/phrases.ts';
import type { Verdict } from '../core/verdict.ts';
import type { Trade } from '../core/workflows.ts';
import { decidingFence, namedRuns } from './blocks.ts';
import { summary, technicalSpec, withDraft } from './excerpts.ts';
import { outline } from './markdown.ts';
import { parseBlock } from './parse-block.ts';
import { BLOCKED_SHAPE, SHAPES } from './shapes.ts';

export const STATED_VERDICTS = ['COMPLETE', 'FAILED', 'BLOCKED'] as const;
export type StatedVerdict = (typeof STATED_VERDICTS)[number];

export interface Expectation {
  task: string;
  run: string;
  trade: Trade;
  /** The criteria that an approval must rule on, or that tests are to be named for. */
  criteria: string[];
  /** What the agent sent before it was asked for the block alone. */
  draft?: string;
  /** The verdict that the caller gave beside the report. */
  stated?: StatedVerdict;
}

export type Reading = { verdict: Verdict } | { error: string };

/** Never falls back to an earlier block, repairs JSON or guesses from prose: each could turn a failure into a pass. */
export function readVerdict(report: string, expected: Expectation): Reading {
  const document = outline(report);
  const fence = decidingFence(document, expected.task, expected.run);
  if (!fence) {
    if (expected.stated)
      return interpret({ verdict: expected.stated, reason: clip(summary(report), 500) }, report, expected);
    const [other] = namedRuns(document, expected.task);
    const foreign = `The report's verdict block names the run ${other}, not ${expected.run}.`;
    return { error: other ? foreign : 'The report has no fenced block tagged `verdict`.' };
  }
  if (!fence.closed) return { error: 'The report is cut off: the fence of its last block never closes.' };
  const parsed = parseBlock(fence.body);
  return 'error' in parsed ? parsed : interpret(parsed.block, report, expected);
}

function interpret(block: Record<string, unknown>, report: string, expected: Expectation): Reading {
  // Only a builder who was asked to name tests is held to the form of those keys.
  if (expected.trade === 'builder' && expected.criteria.length === 0)
    Object.assign(block, { tests: null, manual: null });
  const said = typeof block.verdict === 'string' ? block.verdict.trim().toUpperCase() : undefined;
  const { data: verdict, error } = (said === 'BLOCKED' ? BLOCKED_SHAPE : SHAPES[expected.trade]).safeParse(block);
  if (!verdict) {
    const issues = error.issues.map(({ path, message }) => clip(`${path.join('.')}: ${message}`, 200));
    return { error: `The verdict block is invalid. ${some(issues, 3, '; ')}.` };
  }
  if (expected.stated && expected.stated !== said) {
    return { error: `The command says ${expected.stated}, but the report's verdict block says ${said}.` };
  }
  if (verdict.kind === 'plan')
    return { verdict: { ...verdict, hasSpec: technicalSpec(withDraft(report, expected.draft)) !== '' } };
  if (verdict.kind === 'review' && verdict.approved) {
    const left = expected.criteria.filter((id) => !Object.hasOwn(verdict.criteria, id));
    if (left.length > 0)
      return { error: `An approval must rule on every criterion, and leaves out ${some(left, 10)}.` };
  }
  return { verdict };
}
