import { join } from 'node:path';
import { TRADES, type Trade, writes } from '../../src/core/workflows.ts';
import type { Dispatch } from '../../src/engine/action.ts';
import { writeFiles } from '../demo/example.ts';
import type { Sandbox } from './sandbox.ts';

// Scripted agents for all three workflows. Whatever the task, they add a greeting and a test for it.

const TEST = 'test/greeting.sh';
const MAPPING = { tests: { 'AC-01': [TEST] } };
/** Enough for git to take a moment over them. */
const FILES_FOR_EACH_RUN = 12;

export const PASSING: Record<Trade, object> = {
  planner: {
    verdict: 'READY',
    criteria: [{ id: 'AC-01', text: 'It greets' }],
    subtasks: ['one', 'two'].map((title) => ({ title, files: [`src/${title}`] })),
  },
  validator: { confidence: 5 },
  scout: { verdict: 'COMPLETE' },
  builder: { verdict: 'COMPLETE', ...MAPPING },
  reviewer: { verdict: 'APPROVED', criteria: { 'AC-01': 'met' } },
  tester: { verdict: 'PASS', ...MAPPING },
};

/** The commands that make TASK-001 in each workflow. */
export const CREATION = {
  pipeline: [['create', '--title', 'Greet']],
  quick: [['create', '--title', 'Greet', '--workflow', 'quick', '--criterion', 'It greets']],
  mission: [
    ['create', '--title', 'Greet', '--workflow', 'mission'],
    ['create', '--title', 'One', '--parent', '1'],
    ['create', '--title', 'Two', '--parent', '1'],
  ],
};
export const ADVANCE = ['pipeline', '1', '--exec', '--brief'];

/** Does the run's work, uncommitted, and saves its report. Returns the command that hands it in. */
export function play(box: Sandbox, dispatch: Dispatch, block: object = PASSING[TRADES[dispatch.agent]]): string[] {
  const { task, run, agent, cwd } = dispatch;
  if (writes(agent)) writeFiles(cwd, workOf(dispatch));
  const report = `## Technical Spec\n\nGreet.\n\n\`\`\`verdict\n${JSON.stringify({ run, ...block })}\n\`\`\`\n`;
  writeFiles(box.home, { [`${run}.md`]: report });
  return ['auto-process', task, agent, '--run', run, '--report-file', join(box.home, `${run}.md`), '--brief'];
}

function workOf({ agent, run }: Dispatch): Record<string, string> {
  if (TRADES[agent] === 'tester') return { [`test/${run}.sh`]: 'test -s src/greeting\n' };
  const own = Array.from({ length: FILES_FOR_EACH_RUN }, (_, index) => [`src/${run}/${index}`, `${run} ${index}\n`]);
  return { ...Object.fromEntries(own), 'src/greeting': 'hello\n', [TEST]: 'grep -qs hello src/greeting\n' };
}
