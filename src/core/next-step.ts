import { usdSpent } from './budget.ts';
import type { Limits } from './moves.ts';
import { dollars } from './phrases.ts';
import { workableSubtasks } from './schedule.ts';
import type { Item, Run, Stop, Task } from './schema.ts';
import { openRuns, pendingSubtasks } from './task.ts';
import { isExchangeDue } from './tracking.ts';
import { type Agent, type Duty, MODELS, type Model } from './vocabulary.ts';
import { currentStage } from './workflows.ts';

/** A run that should be started. Without a model, it takes the one that the agent's role file names. */
export interface Order {
  item: Item;
  agent: Agent;
  model?: Model;
  retry?: Run['retry'];
}

/** Something that the board has to do. */
export type Step =
  | { kind: 'start' | 'branch' | 'collect' | 'track' | Duty; item: Item }
  | { kind: 'dispatch'; item: Item; orders: Order[] }
  | { kind: 'cap'; item: Item; stop: Stop };

/**
 * What the board must do next, or null where the next move is an agent's or a person's.
 * `mostRuns` bounds how many runs may be out at once.
 */
export function nextStep(task: Task, limits: Limits, mostRuns = Number.POSITIVE_INFINITY): Step | null {
  const uncollected = uncollectedItem(task);
  if (uncollected) return { kind: 'collect', item: uncollected };
  const stage = currentStage(task);
  const splitting = stage?.splits && pendingSubtasks(task).length > 0;
  // Work that was handed in is still merged while the task is stopped; only nothing new starts.
  const handedIn = splitting ? task.subtasks.find((subtask) => subtask.duty) : undefined;
  if (handedIn?.duty) return { kind: handedIn.duty, item: handedIn };
  if (isExchangeDue(task)) return { kind: 'track', item: task };
  if (task.stop) return null;
  if (task.state === 'todo') return { kind: 'start', item: task };
  if (!stage) return null;
  if (!task.branch) return { kind: 'branch', item: task };
  if (task.duty) return { kind: task.duty, item: task };

  const out = openRuns(task).length;
  const idle = (splitting ? workableSubtasks(task) : [task]).filter((item) => openRuns(task, item).length === 0);
  if (!idle[0]) return null;
  const cap = reachedCap(task, limits, orders(task, idle[0]).length);
  if (cap) return out > 0 ? null : { kind: 'cap', item: task, stop: { reason: cap } };
  const chosen = idle.slice(0, Math.max(0, Math.min(mostRuns - out, runsLeft(task, limits))));
  for (const item of chosen) {
    if (item.state === 'todo') return { kind: 'start', item };
    if (!item.branch) return { kind: 'branch', item };
  }
  return chosen.length > 0
    ? { kind: 'dispatch', item: task, orders: chosen.flatMap((item) => orders(task, item)) }
    : null;
}

/** An item whose runs have all ended, and whose worktree has not been looked at since. */
export function uncollectedItem(task: Task): Item | undefined {
  return [task, ...task.subtasks].find(
    (item) =>
      task.runs.some((run) => run.item === item.id && run.status === 'ended') && openRuns(task, item).length === 0,
  );
}

function orders(task: Task, item: Item): Order[] {
  const { cycle, reason = '' } = item.setback ?? {};
  const retry = cycle ? { retry: { cycle, reason }, model: MODELS[Math.min(cycle, MODELS.length) - 1] } : {};
  return (currentStage(task, item)?.agents ?? []).map((agent) => ({ item, agent, ...retry }));
}

function runsLeft(task: Task, limits: Limits): number {
  return limits.runs - (task.runs.length - (task.spentBefore?.runs ?? 0));
}

/** Two reviewers start together, so both need room; a cap of one run could never be got past, and lets them. */
function reachedCap(task: Task, limits: Limits, wanted: number): string | null {
  if (runsLeft(task, limits) < Math.min(Math.max(wanted, 1), limits.runs))
    return `${task.id} has reached its cap of ${limits.runs} runs (limits.runs).`;
  const usd = usdSpent(task);
  return usd >= limits.usd ? `${task.id} has cost ${dollars(usd)}, and its cap is $${limits.usd} (limits.usd).` : null;
}
