import { decide, grantRetries } from './decisions.ts';
import { measureAgain, type Standing } from './footing.ts';
import { enter } from './moves.ts';
import type { PullRequest, Task } from './schema.ts';
import { spending } from './task.ts';
import { conflictSetback, type MergeConflict } from './transition.ts';
import { stageFor } from './workflows.ts';

/** What came of bringing a task's branch up to date with its pull request and its base. */
export interface CatchUp {
  /** Absent where the branch has not moved. */
  standing?: Standing;
  /** The branch holds commits that the board did not make. */
  byPerson: boolean;
  /** The tip of the remote's branch, once the task's branch holds it. */
  pushed?: string;
  conflict?: MergeConflict;
}

/** Failed checks and review comments that no agent has seen yet. */
export interface Feedback {
  /** The record that holds their text. */
  file: string;
  keys: string[];
  /** Such as "1 failed check and 2 review comments". */
  summary: string;
  byPerson: boolean;
}

/** Where news of its open pull request sends a task in human-test: to the builder, to the checks, or nowhere. */
export function follow(before: Task, { standing, byPerson, pushed, conflict }: CatchUp, feedback?: Feedback): Task {
  if (!standing && !conflict && !feedback) return before;
  return decide(before, (task) => {
    task.reopened = true;
    if (task.pr && pushed) task.pr.commit = pushed;
    if (byPerson) task.amended = true;
    if (standing) measureAgain(task, standing, !byPerson);
    if (conflict || feedback) returnToBuilder(task, conflict, feedback);
    grantRetries(task);
    // Only a person renews the budget, or a check that never passes would keep agents at work for ever.
    if (byPerson || feedback?.byPerson) task.spentBefore = spending(task);
  });
}

/** `merged` is what GitHub says of the merge, where there was a pull request. */
export function land(before: Task, merged?: PullRequest['merged']): Task {
  return decide(before, (task) => {
    enter(task, task, 'done');
    delete task.stop;
    if (task.pr && merged) task.pr.merged = merged;
  });
}

export function isFollowed(task: Task): boolean {
  return task.state === 'human-test' || Boolean(task.reopened);
}

/** Any other task that is followed is only watched for the end of its pull request. */
export function takesNews(task: Task): boolean {
  return task.state === 'human-test' && !task.stop;
}

/** Its checks or its push are due. */
export function awaitsBoard(task: Task): boolean {
  return Boolean(task.reopened && task.duty && !task.stop);
}

function returnToBuilder(task: Task, conflict?: MergeConflict, feedback?: Feedback): void {
  enter(task, task, stageFor('builder', task).state);
  const merging = conflict && conflictSetback(conflict);
  const reasons = [merging?.reason, feedback && `The pull request came back with ${feedback.summary}.`];
  task.setback = { ...merging, reason: reasons.filter(Boolean).join(' ') };
  if (!feedback) return;
  task.feedback = feedback.file;
  task.relayed = [...(task.relayed ?? []), ...feedback.keys];
}
