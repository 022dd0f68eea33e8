import type { Item, Run, Task } from './schema.ts';
import { findItem, isSubtask, pendingSubtasks } from './task.ts';
import type { Agent, Duty, State, WorkflowName } from './vocabulary.ts';

/** The kind of work that an agent does, which decides its verdict block and what its prompt holds. */
export type Trade = 'planner' | 'validator' | 'scout' | 'builder' | 'reviewer' | 'tester';

export const TRADES: Record<Agent, Trade> = {
  vega: 'planner',
  deneb: 'validator',
  rigel: 'builder',
  altair: 'reviewer',
  polaris: 'tester',
  scout: 'scout',
  worker: 'builder',
  inspector: 'reviewer',
  analyst: 'reviewer',
};

export interface Stage {
  state: State;
  /** Dispatched side by side, and judged together once all have reported. */
  agents: [Agent, ...Agent[]];
  /** What the board then does itself, in order. */
  duties: Duty[];
  /** Subtasks, where the task has any, take the place of the agents' first run. */
  splits?: true;
  /** Where this holds, the stage has no work for its agents, and goes straight to its duties. */
  needless?: (task: Task) => boolean;
  /** What is still missing before the item may leave, or null. */
  guard: (task: Task) => string | null;
}

export interface Workflow {
  task: [Stage, ...Stage[]];
  subtask: [Stage, ...Stage[]];
  /** HOUSTON's rule: a critical finding, or the last retry, files a bug and stops. */
  escalates?: true;
}

const BUILD_AND_MERGE: Workflow['subtask'] = [
  { state: 'developing', agents: ['rigel'], duties: ['merge'], guard: noGuard },
];

export const WORKFLOWS: Record<WorkflowName, Workflow> = {
  pipeline: {
    task: [
      { state: 'planned', agents: ['vega'], duties: [], guard: planGuard },
      { state: 'validating', agents: ['deneb'], duties: [], guard: confidenceGuard },
      { state: 'developing', agents: ['rigel'], duties: ['update', 'check'], splits: true, guard: buildGuard },
      { state: 'review', agents: ['altair'], duties: [], guard: approvalGuard },
      { state: 'test', agents: ['polaris'], duties: ['prove', 'publish'], guard: pullRequestGuard },
    ],
    subtask: BUILD_AND_MERGE,
  },
  quick: {
    task: [
      { state: 'developing', agents: ['rigel'], duties: ['update', 'prove'], guard: checksGuard },
      {
        state: 'review',
        agents: ['altair'],
        duties: ['publish'],
        guard: (task) => approvalGuard(task) ?? pullRequestGuard(task),
      },
    ],
    subtask: BUILD_AND_MERGE,
  },
  mission: {
    // The task's own agents work only where the merged whole comes back: a failed check, a conflict, a rejection.
    task: [
      { state: 'developing', agents: ['worker'], duties: ['update', 'check'], splits: true, guard: buildGuard },
      {
        state: 'review',
        agents: ['inspector', 'analyst'],
        duties: ['publish'],
        needless: isAllSubtaskWork,
        guard: (task) => (isAllSubtaskWork(task) ? null : approvalGuard(task)) ?? pullRequestGuard(task),
      },
    ],
    subtask: [
      { state: 'planned', agents: ['scout'], duties: [], guard: noGuard },
      { state: 'developing', agents: ['worker'], duties: ['check'], guard: noGuard },
      { state: 'review', agents: ['inspector', 'analyst'], duties: ['merge'], guard: noGuard },
    ],
    escalates: true,
  },
};

export const LEAST_CONFIDENCE = 3;

export function stagesOf(task: Task, item: Item = task): [Stage, ...Stage[]] {
  return WORKFLOWS[task.workflow][isSubtask(item) ? 'subtask' : 'task'];
}

export function currentStage(task: Task, item: Item = task): Stage | undefined {
  return stagesOf(task, item).find((stage) => stage.state === item.state);
}

/** The stage of those who do this trade, or else the first. */
export function stageFor(trade: Trade, task: Task, item: Item = task): Stage {
  const stages = stagesOf(task, item);
  return stages.find((stage) => TRADES[stage.agents[0]] === trade) ?? stages[0];
}

/** Every state that the item passes through, in order. */
export function statesOf(task: Task, item: Item = task): State[] {
  const ending: State[] = isSubtask(item) ? ['done'] : ['human-test', 'done'];
  return ['todo', ...stagesOf(task, item).map((stage) => stage.state), ...ending];
}

/** The task has yet to reach the stage in which subtasks are built. */
export function isBeforeSplit(task: Task): boolean {
  const states = statesOf(task);
  const splitState = stagesOf(task).find((stage) => stage.splits)?.state ?? 'todo';
  return states.slice(0, states.indexOf(splitState)).includes(task.state);
}

export function writes(agent: Agent): boolean {
  return TRADES[agent] === 'builder' || TRADES[agent] === 'tester';
}

export function measures({ duties }: Stage): boolean {
  return duties.includes('check') || duties.includes('prove');
}

export function provesCriteria(task: Task): boolean {
  return stagesOf(task).some(({ duties }) => duties.includes('prove'));
}

/** The criteria that the run's verdict has to speak to: by auditing them, or by naming their tests. */
export function criteriaToAnswer(task: Task, run: Run): string[] {
  const stage = stagesOf(task, findItem(task, run.item)).find(({ agents }) => agents.includes(run.agent));
  const answers = TRADES[run.agent] === 'reviewer' ? provesCriteria(task) : stage?.duties.includes('prove');
  return answers ? task.criteria.map(({ id }) => id) : [];
}

function isAllSubtaskWork(task: Task): boolean {
  return !task.amended && !task.runs.some((run) => run.item === task.id);
}

/** A subtask cannot be moved by hand, so the order of its stages is guard enough. */
function noGuard(): null {
  return null;
}

function planGuard(task: Task): string | null {
  return task.plan && task.criteria.length > 0 ? null : 'it has no plan with acceptance criteria and a technical spec';
}

function confidenceGuard(task: Task): string | null {
  if ((task.confidence ?? 0) >= LEAST_CONFIDENCE) return null;
  return `its spec has not been validated with a confidence of ${LEAST_CONFIDENCE} or more`;
}

function buildGuard(task: Task): string | null {
  const unmerged = pendingSubtasks(task).map((subtask) => subtask.id);
  return unmerged.length > 0 ? `${unmerged.join(', ')} must be merged first` : checksGuard(task);
}

function approvalGuard(task: Task): string | null {
  return task.approval && task.approval.commit === task.head ? null : 'its newest commit has not been approved';
}

function pullRequestGuard(task: Task): string | null {
  return checksGuard(task) ?? (task.pr?.commit === task.head ? null : 'its pull request has not been made');
}

function checksGuard(task: Task): string | null {
  return task.checked && task.checked === task.head ? null : "its newest commit has not passed the board's checks";
}
