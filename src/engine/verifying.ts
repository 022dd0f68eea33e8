import { join } from 'node:path';
import type { Evidence } from '../checks/evidence.ts';
import { withDeclarations } from '../core/judge.ts';
import type { Task } from '../core/schema.ts';
import { findItem, openRuns } from '../core/task.ts';
import { criteriaToAnswer, TRADES } from '../core/workflows.ts';
import { git } from '../git/git.ts';
import { leftOutPaths } from '../git/outfitting.ts';
import { snapshot } from '../git/saving.ts';
import { isWorktree } from '../git/worktrees.ts';
import { readVerdict } from '../reports/read-verdict.ts';
import { redactAll } from '../secrets/copied.ts';
import { Blocked, InputError } from '../system/errors.ts';
import { type Context, rigFor, worktreeOf } from './context.ts';
import { measureInTurn } from './jobs/worker.ts';
import { assignmentFor } from './steps/checking.ts';
import { tipOf } from './steps/collecting.ts';
import { footingOf } from './steps/stacking.ts';
import { requireTests } from './steps/starting.ts';

/** Runs the checks on the item's worktree as it stands, with the claims of a draft report if there is one. */
export async function verify(context: Context, onBoard: Task, itemId: string, draft?: string): Promise<Evidence> {
  const { place, settings } = context;
  const item = findItem(onBoard, itemId);
  if (!item.head)
    throw new Blocked(`Work on ${item.id} has not begun.`, `Run \`constellation pipeline ${onBoard.id} --exec\`.`);
  requireTests(context, onBoard);
  const task = draft === undefined ? onBoard : withClaims(onBoard, itemId, draft);
  const folder = worktreeOf(place, item);
  const commit = (await isWorktree(place, folder))
    ? await snapshot({ folder, leftOut: leftOutPaths(settings) })
    : await tipOf(context, item);
  const assignment = assignmentFor(context, task, item, commit, task.mapping !== undefined);
  // An agent may be in the middle of merging a newer base.
  if (item.setback?.conflict)
    assignment.base = await git(place.root, ['merge-base', commit, (await footingOf(context, task)).commit]);
  const rig = rigFor(context, task);
  // An agent chooses the environment that this runs in, so the board never relies on these results.
  const caches: typeof rig.caches = [join(place.stateDir, 'results-of-verify'), ...rig.caches];
  return redactAll(context, await measureInTurn({ ...rig, caches }, assignment, true));
}

function withClaims(task: Task, item: string, draft: string): Task {
  const run = openRuns(task).find((open) => open.item === item);
  if (!run)
    throw new InputError(`${item} has no open run that the report could belong to.`, 'Leave out --report-file.');
  const reading = readVerdict(draft, {
    task: task.id,
    run: run.id,
    trade: TRADES[run.agent],
    criteria: criteriaToAnswer(task, run),
  });
  if ('error' in reading) throw new InputError(reading.error, 'Correct the block: the board would refuse it too.');
  const { verdict } = reading;
  return {
    ...task,
    changedTests: withDeclarations(task.changedTests, 'changedTests' in verdict ? verdict.changedTests : []),
    mapping: ('mapping' in verdict && verdict.mapping) || task.mapping,
  };
}
