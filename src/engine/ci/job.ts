import type { Task } from '../../core/schema.ts';
import { git } from '../../git/git.ts';
import { mayWrite } from '../../github/review.ts';
import type { Place } from '../../store/locate.ts';
import { readTask } from '../../store/read.ts';
import { Blocked, errorMessage } from '../../system/errors.ts';
import { endMarkedProcesses } from '../../system/strays.ts';
import { type Context, makeContext } from '../context.ts';
import { processMark } from '../headless/shift.ts';
import { withdrawJob } from '../jobs/requests.ts';
import { applyTrigger } from './deciding.ts';
import { catchUpWithPullRequest, draftStoppedTask } from './pull-request.ts';
import { localTask, restoreState, saveState } from './state.ts';
import { summarizeTask } from './summary.ts';
import { readTrigger } from './trigger.ts';
import { openVault } from './vault.ts';

export interface CiJob {
  task: Task;
  /** Saves in the background, so that a machine that is lost costs only the runs under way. */
  checkpoint(): void;
}

/** Everything before the agents: who may start, the saved state, and the person's decision. */
export async function beginJob(place: Place, progress: Context['progress']): Promise<CiJob> {
  const trigger = readTrigger();
  const vault = await openVault(place.root, trigger.issue);
  if (!(await mayWrite({ ...vault.remote, cwd: place.root }, trigger.sender))) {
    throw new Blocked(
      `${trigger.sender} has no write access to this repository, so nothing was started.`,
      'Someone who has can read the issue, take the label off and add it again.',
    );
  }
  // gh hands git the token from its environment, so none is written to disk.
  await git(place.root, ['config', '--replace-all', 'credential.helper', '!gh auth git-credential']);
  const context = await restoreState(place, vault, progress);
  const task = await applyTrigger(context, vault, trigger);
  await catchUpWithPullRequest(context, task, vault.remote);
  // A job that cannot save must not pay for an agent.
  await saveState(context, vault);
  let saving = Promise.resolve();
  const checkpoint = (): void => {
    saving = saving.then(() =>
      saveState(context, vault).catch((error) => progress(`Not saved this time: ${errorMessage(error)}`)),
    );
  };
  return { task, checkpoint };
}

/** The last step, which also runs after a failure, a timeout or a cancellation. */
export async function finishJob(place: Place, progress: Context['progress']): Promise<void> {
  const { issue } = readTrigger();
  const task = await localTask(place, issue);
  if (!task) return;
  const vault = await openVault(place.root, issue);
  const context = makeContext(place, progress);
  endMarkedProcesses(processMark(place, task.id));
  withdrawJob(place, task.id);
  try {
    // Saved first: a cancelled job has only minutes left.
    await saveState(context, vault);
    if (task.stop && task.branch && (await draftStoppedTask(context, task))) await saveState(context, vault);
  } finally {
    await summarizeTask(context, await readTask(place, task.id));
  }
}
