import type { Command } from 'commander';
import { AGENTS } from '../../core/vocabulary.ts';
import { amount, positiveNumber, wholeNumber } from '../arguments.ts';
import type { Declare } from './declare.ts';

export function declarePipelineCommands(command: Declare): void {
  withRunner(
    command(
      'pipeline [ids...]',
      'Give the next action for a task',
      () => import('../commands/pipeline.ts'),
      'Asking again returns the same open run.',
    ).option('--exec', 'take the action; without this it is a preview that changes nothing'),
  );
  withRunner(
    command(
      'mission [ids...]',
      'Work through the subtasks of a feature, with fresh agents for each',
      () => import('../commands/mission.ts'),
      'The feature is a task of the board, or a Beads id. Each subtask gets a scout, a worker and two reviewers. It acts at once.',
    ).option('--exec', 'has no effect here'),
  );
  withReport(
    command(
      'auto-process <id> <agent>',
      'Apply a report, run the checks, and give the next action',
      () => import('../commands/auto-process.ts'),
      `The agent is one of ${AGENTS.join(', ')}. A report is applied once, so the call is safe to repeat.`,
    ),
  );
  command('next-subtask <id>', 'Dispatch one subtask', () => import('../commands/next-subtask.ts')).option(
    '--parallel',
    'dispatch every subtask that can run now',
  );
  withReport(
    command(
      'complete-subtask <subtask> <verdict>',
      "Apply Rigel's report on a subtask",
      () => import('../commands/complete-subtask.ts'),
      'The verdict is COMPLETE, FAILED or BLOCKED, and counts where the report has no verdict block.',
    ),
  );
  command(
    'verify <id>',
    'Run the checks on the worktree as it stands',
    () => import('../commands/verify.ts'),
    'Records nothing. Exits with 3 where a check fails.',
  ).option('--report-file <file>', "try a draft report's verdict block too");
  command('pr <id>', 'Print the pull request body', () => import('../commands/pr.ts')).option(
    '--draft',
    'push an unfinished task and open a draft',
  );
  command(
    'sync [id]',
    'Follow pull requests: merges, pushes, conflicts, failed checks and review comments',
    () => import('../commands/sync.ts'),
    'Runs the checks again where a branch has moved, and starts no agent. Exits with 3 where a task could not be synced.',
  ).option('--all', 'every task in human-test');
}

function withRunner(command: Command): Command {
  return command
    .option(
      '--runner <name>',
      'run the agents too, to the end: claude, codex, gemini, opencode or one from the settings',
    )
    .option('--all', 'with a runner: every task that can be worked on, most urgent first')
    .option('--jobs <count>', 'with a runner: how many tasks at once (default: 1)', positiveNumber)
    .option('--stack', "start a dependant from its prerequisite's branch once that is in human-test");
}

function withReport(command: Command): Command {
  return command
    .option('--report-file <file>', "the report; - is stdin (default with --run: that run's reportFile)")
    .option('--run <run>', 'the run that it belongs to, such as TASK-001.r1')
    .option('--tokens <count>', 'what the run used, if known', wholeNumber)
    .option('--cost <usd>', 'what the run cost, if known; counts toward limits.usd', amount);
}
