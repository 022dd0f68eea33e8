import { randomUUID } from 'node:crypto';
import { oneOf } from '../../core/input.ts';
import type { Action } from '../../engine/action.ts';
import { beginJob, finishJob } from '../../engine/ci/job.ts';
import { localTask, restoreState, saveState } from '../../engine/ci/state.ts';
import { summarizeProblem } from '../../engine/ci/summary.ts';
import { openVault } from '../../engine/ci/vault.ts';
import { makeContext } from '../../engine/context.ts';
import { requirePerson } from '../../engine/person.ts';
import type { Place } from '../../store/locate.ts';
import { InputError, KnownError } from '../../system/errors.ts';
import type { Answer, Call } from '../call.ts';
import { itemAnswer } from '../item-answer.ts';
import { tell } from '../output.ts';
import { runUnattended } from '../unattended.ts';

/** The board pushes and opens the pull request, so no agent needs the job's token. */
const WITHOUT_TOKEN = { GH_TOKEN: '', GITHUB_TOKEN: '' };

export async function run({ place, args, options }: Call<{ runner?: string }>): Promise<Answer> {
  const step = oneOf(['run', 'finish', 'restore', 'save'], 'a step of ci', args[0]);
  requirePerson('ci');
  if (step === 'restore' || step === 'save') return byHand(place, step, args[1]);
  muteWorkflowCommands();
  try {
    if (step === 'run') return await work(place, options.runner);
    await finishJob(place, tell);
    return {};
  } catch (error) {
    if (error instanceof KnownError)
      summarizeProblem(step === 'run' ? 'Not started' : 'Not saved', error.message, error.hint);
    throw error;
  }
}

async function work(place: Place, runner: string | undefined): Promise<Answer> {
  if (!runner) throw new InputError('`ci run` needs a runner.', 'Add --runner NAME.');
  const { task, checkpoint } = await beginJob(place, tell);
  const onFinished = (action: Action): void => {
    if (action.action === 'blocked') summarizeProblem('Blocked', action.error, action.hint);
  };
  return runUnattended(place, {
    runner,
    ids: [task.id],
    jobs: 1,
    agentEnv: WITHOUT_TOKEN,
    onStarted: checkpoint,
    onFinished,
  });
}

/** A person takes an issue's task into a clone of their own, and hands it back. */
async function byHand(place: Place, step: 'restore' | 'save', given = ''): Promise<Answer> {
  if (!/^[1-9]\d*$/.test(given))
    throw new InputError(`\`ci ${step}\` needs an issue's number.`, `For example: constellation ci ${step} 12`);
  const vault = await openVault(place.root, Number(given));
  if (step === 'restore') await restoreState(place, vault, tell);
  const task = await localTask(place, vault.issue);
  if (!task) throw new InputError(`There is no task of issue ${vault.issue} to ${step}.`, 'Check the number.');
  if (step === 'save') await saveState(makeContext(place, tell), vault);
  return itemAnswer(task, task, `${step === 'save' ? 'Saved' : 'Restored'} ${task.id}, of issue ${vault.issue}.`);
}

/** The runner obeys log lines such as `::error::`, and ours quote what agents have written. */
function muteWorkflowCommands(): void {
  if (!process.env.GITHUB_ACTIONS) return;
  const token = randomUUID();
  tell(`::stop-commands::${token}`);
  process.once('exit', () => tell(`::${token}::`));
}
