import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { usdSpent } from '../../core/budget.ts';
import type { Task } from '../../core/schema.ts';
import { trackedFeature } from '../../core/tracking.ts';
import { writes } from '../../core/workflows.ts';
import type { Ending, Launch } from '../../runners/runner.ts';
import { recordFile } from '../../store/records.ts';
import { childEnvironment } from '../../system/environment.ts';
import { runProcess } from '../../system/process.ts';
import { endMarkedProcesses } from '../../system/strays.ts';
import { databaseFolders } from '../../trackers/bd.ts';
import type { Dispatch } from '../action.ts';
import { type Context, commandLine, worktreeOf } from '../context.ts';
import { appendToLog } from './logs.ts';
import { processMark, type Shift } from './shift.ts';

const KEPT_OUTPUT_BYTES = 4 * 2 ** 20;

/** Starts the agent once, and reads how that ended. None of its processes outlives this. */
export async function launch(shift: Shift, task: Task, dispatch: Dispatch, signal: AbortSignal): Promise<Ending> {
  const { context, runner } = shift;
  const { runSeconds } = context.settings.limits;
  const { command, env } = runner.invocation(describeLaunch(context, task, dispatch));
  const mark = processMark(context.place, task.id, dispatch.run);
  const ours = {
    CONSTELLATION_TASK: dispatch.task,
    CONSTELLATION_RUN: dispatch.run,
    CONSTELLATION_AGENT: dispatch.agent,
    CONSTELLATION_MODEL: dispatch.model,
    [mark]: '1',
  };
  const output = await runProcess(command, {
    cwd: dispatch.cwd,
    env: { ...childEnvironment(), ...shift.agentEnv, ...env, ...ours },
    input: dispatch.prompt,
    timeoutSeconds: runSeconds,
    keptBytes: KEPT_OUTPUT_BYTES,
    signal,
  });
  endMarkedProcesses(mark);
  await appendToLog(context, task, dispatch.run, output);
  const ending = runner.read(output);
  if (output.timedOut)
    return { ...ending, kind: 'failure', cause: `it did not finish within ${runSeconds} s (limits.runSeconds)` };
  if (ending.kind === 'report' && ending.text.trim() === '')
    return { ...ending, kind: 'failure', cause: 'it gave no answer' };
  return ending;
}

function describeLaunch(context: Context, task: Task, dispatch: Dispatch): Launch {
  const { place, settings } = context;
  const { setup, test, limits } = settings;
  const scratch = dispatch.reportFile.replace(/\.report\.md$/, '');
  mkdirSync(scratch, { recursive: true });
  const lines = [setup, test.command, test.select?.replaceAll('{files}', '').trim(), ...test.also];
  return {
    cwd: dispatch.cwd,
    model: dispatch.model,
    writes: writes(dispatch.agent),
    commands: [...lines.filter((line) => line !== undefined), commandLine(context, 'verify', dispatch.task)],
    ...(trackedFeature(task) && { lookups: ['bd show'], lockedByLookups: databaseFolders(place.root) }),
    readable: [recordFile(place, task, '')],
    scratch,
    writtenByVerify: [place.commonDir, place.stateDir, dirname(worktreeOf(place, task))],
    usd: limits.usd - usdSpent(task),
  };
}
