import { measureAgain, type Standing, stand } from './footing.ts';
import { judge, withDeclarations } from './judge.ts';
import {
  enter,
  halt,
  hasRetryLeft,
  type Limits,
  leave,
  proceed,
  protectTesterWork,
  remeasure,
  sendBack,
} from './moves.ts';
import { some } from './phrases.ts';
import type { Criterion, Item, PullRequest, Run, Setback, Stop, Task } from './schema.ts';
import { findItem } from './task.ts';
import { type Exchange, recordExchange } from './tracking.ts';
import type { Verdict } from './verdict.ts';
import { currentStage, provesCriteria, stageFor, stagesOf } from './workflows.ts';

export interface MergeConflict {
  /** The commit that would not merge, and what people call it. */
  commit: string;
  name: string;
  files: string[];
}

/** What the board's own checks found. */
export interface Measurement {
  commit: string;
  evidence: string;
  /** `author` is whoever worked last. A `weak` proof is sent back only once. */
  fault?: { of: 'builder' | 'author'; reason: string; weak?: boolean; alsoWeak?: boolean };
  criteria?: Pick<Criterion, 'id' | 'status' | 'tests' | 'why'>[];
  flaky: string[];
  /** Files other than tests that changed after the approval. */
  unreviewed: string[];
}

/** What came of a step. */
export type Event = { item: string } & (
  | { kind: 'started'; stackedOn?: string }
  | { kind: 'branched'; branch: string; worktree: string; base?: { name: string; commit: string } }
  | { kind: 'dispatched'; runs: Run[] }
  | { kind: 'collected'; head?: string; verdicts: Record<string, Verdict>; conflict?: MergeConflict }
  | { kind: 'conflicted'; conflict: MergeConflict }
  | ({ kind: 'updated' | 'restacked' } & Standing)
  | { kind: 'merged'; head: string }
  | { kind: 'measured'; measurement: Measurement }
  | { kind: 'outdated'; head: string }
  | { kind: 'published'; pr: PullRequest }
  | ({ kind: 'tracked' } & Exchange)
  | { kind: 'stopped'; stop: Stop }
);

export function transition(before: Task, event: Event, limits: Limits): Task {
  const task = structuredClone(before);
  apply(task, findItem(task, event.item), event, limits);
  return task;
}

function apply(task: Task, item: Item, event: Event, limits: Limits): void {
  switch (event.kind) {
    case 'started':
      if (event.stackedOn) task.stackedOn = event.stackedOn;
      leave(task, item);
      break;
    case 'branched':
      item.branch = event.branch;
      item.worktree = event.worktree;
      // A subtask that is planned again must not be cut from the tip of its earlier branch.
      delete item.head;
      delete item.baseCommit;
      if (event.base) Object.assign(task, { base: event.base.name, baseCommit: event.base.commit });
      break;
    case 'dispatched':
      for (const run of event.runs) {
        const worked = findItem(task, run.item);
        worked.head = run.commit;
        worked.baseCommit ??= run.commit;
      }
      task.runs.push(...event.runs);
      delete task.reopened;
      break;
    case 'collected':
      settle(task, item, event, limits);
      break;
    case 'conflicted':
      returnConflict(task, item, event.conflict, limits);
      break;
    case 'updated':
      stand(task, event);
      proceed(task, item);
      break;
    case 'restacked':
      measureAgain(task, event, true);
      break;
    case 'merged':
      if (bringsUnreviewed(task, item, event.head)) task.amended = true;
      task.head = event.head;
      proceed(task, item);
      break;
    case 'measured':
      weigh(task, item, event.measurement, limits);
      break;
    case 'outdated':
      task.amended = true;
      remeasure(task, event.head);
      break;
    case 'published':
      task.pr = event.pr;
      delete task.feedback;
      delete task.reopened;
      protectTesterWork(task);
      proceed(task, item);
      break;
    case 'tracked':
      recordExchange(task, event);
      break;
    case 'stopped':
      halt(task, event.stop);
      break;
  }
}

/** Subtasks that are reviewed go one at a time, so each continues the task's branch unless a person committed there. */
function bringsUnreviewed(task: Task, subtask: Item, head: string): boolean {
  const isReviewed = stagesOf(task, subtask).length > 1;
  return isReviewed && (subtask.baseCommit !== (task.head ?? task.baseCommit) || head !== subtask.head);
}

function settle(task: Task, item: Item, event: Extract<Event, { kind: 'collected' }>, limits: Limits): void {
  const ended = task.runs.filter((run) => run.item === item.id && run.status === 'ended');
  for (const run of ended) run.status = 'settled';
  item.head = event.head ?? item.head;
  const reports = ended.flatMap((run) => {
    const verdict = event.verdicts[run.id];
    return verdict && !run.voided ? [{ run, verdict }] : [];
  });
  const agents = currentStage(task, item)?.agents;
  if (!agents?.every((agent) => reports.some(({ run }) => run.agent === agent))) return;
  for (const { verdict } of reports) {
    if ('changedTests' in verdict) task.changedTests = withDeclarations(task.changedTests, verdict.changedTests);
  }
  const givesUp = reports.some(({ verdict }) => verdict.kind === 'blocked');
  if (event.conflict && !givesUp) returnConflict(task, item, event.conflict, limits);
  else judge(task, item, reports, limits);
}

function returnConflict(task: Task, item: Item, conflict: MergeConflict, limits: Limits): void {
  sendBack(task, item, stageFor('builder', task, item), conflictSetback(conflict), limits);
}

export function conflictSetback({ commit, name, files }: MergeConflict): Setback {
  return { reason: `Merging ${name} left conflicts in ${some(files, 10)}.`, conflict: { commit, files } };
}

function weigh(task: Task, item: Item, measurement: Measurement, limits: Limits): void {
  const { commit, evidence, fault, flaky, unreviewed } = measurement;
  item.head = commit;
  task.evidence = evidence;
  if (flaky.length > 0) task.flaky = [...new Set([...(task.flaky ?? []), ...flaky])];
  for (const criterion of task.criteria) {
    const measured = measurement.criteria?.find(({ id }) => id === criterion.id);
    if (measured) Object.assign(criterion, { why: undefined }, measured);
  }
  const own = currentStage(task, item) ?? stagesOf(task, item)[0];
  const tolerated = fault?.weak && (task.weakProofRetried || !hasRetryLeft(item, own, limits));
  if (fault && !tolerated) {
    if (fault.weak || fault.alsoWeak) task.weakProofRetried = true;
    // No agent has worked on a reopened task since it passed, so the tester has nothing to answer for.
    const stage = fault.of === 'builder' || task.reopened ? stageFor('builder', task, item) : own;
    sendBack(task, item, stage, { reason: fault.reason, evidence }, limits);
  } else if (
    task.approval &&
    (unreviewed.length > 0 || (task.changedTests?.length ?? 0) > task.approval.changedTests)
  ) {
    const what = unreviewed.length > 0 ? `${some(unreviewed, 10)} changed` : 'changes to tests were declared';
    protectTesterWork(task);
    enter(task, task, stageFor('reviewer', task).state);
    task.recheck = true;
    task.setback = { reason: `After the approval, ${what}.` };
  } else {
    if (item === task) task.checked = commit;
    if (item === task && !provesCriteria(task)) leaveToPerson(task);
    proceed(task, item);
  }
}

function leaveToPerson(task: Task): void {
  for (const criterion of task.criteria)
    Object.assign(criterion, { status: 'untested', why: 'reviewed, but mapped to no test' });
}
