import { halt, type Limits, proceed, sendBack } from './moves.ts';
import { clip, some } from './phrases.ts';
import { adoptPlan, planFaults } from './plan.ts';
import type { ChangedTest, Item, Run, Stop, Task } from './schema.ts';
import { describeFinding, objections, type Verdict } from './verdict.ts';
import { displayName } from './vocabulary.ts';
import { currentStage, LEAST_CONFIDENCE, stageFor, type Trade } from './workflows.ts';

export interface Report {
  run: Run;
  verdict: Verdict;
}

type Ruling = { stop: Stop } | { backTo: Trade; reason: string } | 'pass';

const LONGEST_QUOTE = 2000;

/** Decides on the reports of one stage together: a stop outweighs a rejection, which outweighs a pass. */
export function judge(task: Task, item: Item, reports: Report[], limits: Limits): void {
  const rulings = reports.map((report) => rule(task, item, report)).filter((ruling) => ruling !== 'pass');
  const stops = rulings.filter((ruling) => 'stop' in ruling);
  const rejections = rulings.filter((ruling) => 'backTo' in ruling);
  if (stops.length > 0) {
    for (const { stop } of stops) halt(task, stop);
  } else if (rejections[0]) {
    const setback = { reason: rejections.map(({ reason }) => reason).join(' ') };
    const critical = reports.some(
      ({ verdict }) => verdict.kind === 'review' && verdict.findings.some(({ severity }) => severity === 'critical'),
    );
    sendBack(task, item, stageFor(rejections[0].backTo, task, item), setback, limits, critical);
  } else {
    proceed(task, item);
  }
}

/** Notes what the verdict claims on the task, and says where it sends the work. */
function rule(task: Task, item: Item, { run, verdict }: Report): Ruling {
  const agent = displayName(run.agent);
  switch (verdict.kind) {
    case 'blocked': {
      const reason = `${agent} is blocked on ${item.id}: ${clip(verdict.reason, LONGEST_QUOTE)}`;
      return { stop: { reason, asks: 'how to go on' } };
    }
    case 'plan': {
      const faults = planFaults(verdict, task);
      if (faults.length > 0) return { backTo: 'planner', reason: `The plan cannot be used: ${faults.join('; ')}.` };
      adoptPlan(task, verdict, run.id);
      return 'pass';
    }
    case 'validation': {
      task.confidence = verdict.confidence;
      task.guards = verdict.guards;
      if (verdict.confidence >= LEAST_CONFIDENCE) return 'pass';
      const questions = verdict.questions.map((question, index) => `\n${index + 1}. ${question}`).join('');
      const reason = `${agent} found the spec unclear (confidence ${verdict.confidence} of 5).${questions}`;
      return {
        stop: { reason: clip(reason, LONGEST_QUOTE), asks: 'your answers', returnTo: stageFor('planner', task).state },
      };
    }
    case 'facts':
      return 'pass';
    case 'build':
      if (currentStage(task, item)?.duties.includes('prove')) task.mapping = verdict.mapping;
      if (verdict.complete) return 'pass';
      return { backTo: 'builder', reason: `${agent} reported FAILED${verdict.reason ? `: ${verdict.reason}` : '.'}` };
    case 'review': {
      const against = objections(verdict);
      if (against.length > 0) {
        return { backTo: 'builder', reason: `${agent} rejected the change: ${some(against, 3, '; ')}` };
      }
      if (item === task) task.approval = { commit: run.commit, changedTests: task.changedTests?.length ?? 0 };
      return 'pass';
    }
    case 'test': {
      task.mapping = verdict.mapping;
      if (verdict.passed) return 'pass';
      const findings = some(verdict.findings.map(describeFinding), 3, '; ');
      return { backTo: 'builder', reason: `${agent} reported FAIL: ${findings || 'see the report'}` };
    }
  }
}

/** A test that was declared once stays declared, with its newest reason. */
export function withDeclarations(earlier: ChangedTest[] = [], added: ChangedTest[] = []): ChangedTest[] {
  return [...new Map([...earlier, ...added].map((test) => [test.name, test])).values()];
}
