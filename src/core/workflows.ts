import type { Item, Task } from './schema.ts';
import { isSubtask, isUnfinished } from './task.ts';
import type { Agent, Duty, State, WorkflowName } from './vocabulary.ts';

/** The kind of work that an agent does, which decides its verdict block and what its prompt holds. */
export type Trade = 'planner' | 'validator' | 'builder' | 'reviewer' | 'tester';

export const TRADES: Record<Agent, Trade> = {
  vega: 'planner',
  deneb: 'validator',
  rigel: 'builder',
  altair: 'reviewer',
  polaris: 'tester',
};

export interface Stage {
  state: State;
  /** Dispatched side by side, and judged together once all have reported. */
  agents: [Agent, ...Agent[]];
  /** What the board then does itself, in order. */
  duties: Duty[];
  /** Subtasks, where the task has any, take the place of the agents' first run. */
  splits?: true;
  /** What is still missing before the item may leave, or null. */
  guard: (task: Task) => string | null;
}

export interface Workflow {
  task: [Stage, ...Stage[]];
  subtask: [Stage, ...Stage[]];
}

export const WORKFLOWS: Record<WorkflowName, Workflow> = {
  pipeline: {
    task: [
      { state: 'planned', agents: ['vega'], duties: [], guard: planGuard },
      { state: 'validating', agents: ['deneb'], duties: [], guard: confidenceGuard },
      { state: 'developing', agents: ['rigel'], duties: ['update', 'check'], splits: true, guard: buildGuard },
      { state: 'review', agents: ['altair'], duties: [], guard: approvalGuard },
      { state: 'test', agents: ['polaris'], duties: ['prove', 'publish'], guard: pullRequestGuard },
    ],
    subtask: [{ state: 'developing', agents: ['rigel'], duties: ['merge'], guard: () => null }],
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

function planGuard(task: Task): string | null {
  return task.plan && task.criteria.length > 0 ? null : 'it has no plan with acceptance criteria and a technical spec';
}

function confidenceGuard(task: Task): string | null {
  if ((task.confidence ?? 0) >= LEAST_CONFIDENCE) return null;
  return `its spec has not been validated with a confidence of ${LEAST_CONFIDENCE} or more`;
}

function buildGuard(task: Task): string | null {
  const unmerged = task.subtasks.filter(isUnfinished).map((subtask) => subtask.id);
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
