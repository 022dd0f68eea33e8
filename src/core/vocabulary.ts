export const STATES = [
  'todo',
  'planned',
  'validating',
  'developing',
  'review',
  'test',
  'human-test',
  'done',
  'cancelled',
] as const;
export type State = (typeof STATES)[number];

export const PRIORITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Priority = (typeof PRIORITIES)[number];

export const AGENTS = [
  'vega',
  'deneb',
  'rigel',
  'altair',
  'polaris',
  'scout',
  'worker',
  'inspector',
  'analyst',
] as const;
export type Agent = (typeof AGENTS)[number];

/** In order of escalation: retry 1 takes the first, retry 3 and later the last. */
export const MODELS = ['default', 'standard', 'deep'] as const;
export type Model = (typeof MODELS)[number];

export const WORKFLOW_NAMES = ['pipeline', 'quick', 'mission'] as const;
export type WorkflowName = (typeof WORKFLOW_NAMES)[number];

/** What the board does itself once a stage's agents have passed. */
export const DUTIES = ['update', 'check', 'prove', 'merge', 'publish'] as const;
export type Duty = (typeof DUTIES)[number];

export const LONGEST_TITLE = 500;
export const LONGEST_TEXT = 256 * 1024;

export function displayName(agent: Agent): string {
  return agent.charAt(0).toUpperCase() + agent.slice(1);
}
