import { Command, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { AGENTS, PRIORITIES, STATES, WORKFLOW_NAMES } from '../core/vocabulary.ts';
import { amount, appended, positiveNumber, someText, titleText, wholeNumber } from './arguments.ts';
import type { CommandModule } from './call.ts';

// Declarations only. Each command's code is loaded when it runs, so that none pays for another's libraries.

type Load = () => Promise<CommandModule>;

/** These always print JSON. */
export const ACTION_COMMANDS = ['pipeline', 'mission', 'auto-process', 'next-subtask', 'complete-subtask', 'resume'];

const ACTIONS_HELP = `
Prints one JSON action:
  spawn, retry    give "prompt" to a fresh agent, save its report to "reportFile", run "next"
  spawn-parallel  the same for each of "dispatches", at once
  wait            run "next" if there is one; otherwise other runs are out
  all-done        the pull request is in "pr"
  blocked         exit 3: remove the cause and repeat the call
  stop            exit 4: a person must decide
  parse-error     exit 5: send "prompt" to the same agent, then run "next"`;

export function buildProgram(run: (load: Load, command: Command) => Promise<void>): Command {
  const program = new Command('constellation')
    .description('Takes a feature from idea to pull request with five agents, and proves the work itself.')
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeErr: () => {} })
    .version(manifest.version)
    .addHelpText('after', '\nStart with `init`, then `create --title ...`, then `pipeline ID --exec`.');
  withCommonOptions(program);

  const command = (usage: string, summary: string, load: Load, more = ''): Command => {
    const declared = withCommonOptions(program.command(usage, { hidden: !summary }));
    declared.summary(summary).description(`${summary}. ${more}`.trim());
    if (ACTION_COMMANDS.includes(declared.name())) {
      declared.option('--brief', 'keep prompts and reports in files, so that a dispatch fits in 1 KB');
      declared.addHelpText('after', ACTIONS_HELP);
    }
    return declared.action(() => run(load, declared));
  };
  declareBoardCommands(command);
  declarePipelineCommands(command);
  declareDecisions(command);
  declareInstallation(command);
  command('work <id>', '', () => import('./commands/work.ts'));
  return program;
}

type Declare = (usage: string, summary: string, load: Load, more?: string) => Command;

function declareBoardCommands(command: Declare): void {
  command(
    'init',
    'Make the board and constellation.json',
    () => import('./commands/init.ts'),
    'Detects the base branch and the set-up, test and coverage commands. Safe to repeat.',
  );
  withDescription(command('create', 'Add a task', () => import('./commands/create.ts')))
    .option('--title <text>', 'what is wanted, in one line; required without --issue', titleText)
    .option('--issue <number>', 'take title and description from this GitHub issue, once', positiveNumber)
    .option('--priority <priority>', PRIORITIES.join(', '), 'medium')
    .option('--criterion <text>', 'an acceptance criterion that the plan must keep; repeatable', appended)
    .option('--after <ids...>', 'start only once the change of these tasks is in the base')
    .option('--base <ref>', 'cut the branch from here, not from the usual base', someText)
    .option('--no-tests <reason>', 'waive the checks; the pull request is then a draft', someText)
    .option('--workflow <name>', WORKFLOW_NAMES.join(', '), 'pipeline')
    .addOption(
      new Option('--parent <id>', 'add a subtask to this task').conflicts(['criterion', 'base', 'tests', 'issue']),
    );
  command('status', 'Show what needs a person, what is running, and the counts', () => import('./commands/status.ts'));
  command('list', 'List tasks', () => import('./commands/list.ts'))
    .option('--state <state>', STATES.join(', '))
    .option('--ready', 'only tasks in todo that can start now, most urgent first')
    .option('--limit <count>', 'at most this many', wholeNumber);
  command(
    'show <id>',
    'Show a task or subtask',
    () => import('./commands/show.ts'),
    'TASK-001, task-1 and 1 name the same task.',
  );
  command('stats [id]', 'List runs with agent, model, verdict, time and cost', () => import('./commands/stats.ts'));
  command(
    'conflicts',
    'List files that two unfinished tasks or subtasks claim',
    () => import('./commands/conflicts.ts'),
  );
  command(
    'import <file-or-dir>',
    'Bring in tasks from Beads, Task Master, Backlog.md or an export',
    () => import('./commands/import.ts'),
    'The format is told from the content; - is stdin. Importing again updates, and leaves begun tasks alone.',
  )
    .option('--dry-run', 'report what would happen, and change nothing')
    .option('--project <name>', 'which project the ids belong to, where several use the same', someText);
  command('export', 'Print the whole board as JSON that import reads', () => import('./commands/export.ts'));
  command(
    'doctor',
    'Check git, the board, the settings, their runners, the worktrees and gh',
    () => import('./commands/doctor.ts'),
  ).option('--restore', 'bring back the newest good board if this one is corrupt or missing');
}

function declarePipelineCommands(command: Declare): void {
  withRunner(
    command(
      'pipeline [ids...]',
      'Give the next action for a task',
      () => import('./commands/pipeline.ts'),
      'Asking again returns the same open run.',
    ).option('--exec', 'take the action; without this it is a preview that changes nothing'),
  );
  withRunner(
    command(
      'mission [ids...]',
      'Work through the subtasks of a feature, with fresh agents for each',
      () => import('./commands/mission.ts'),
      'The feature is a task of the board, or a Beads id. Each subtask gets a scout, a worker and two reviewers. It acts at once.',
    ).option('--exec', 'has no effect here'),
  );
  withReport(
    command(
      'auto-process <id> <agent>',
      'Apply a report, run the checks, and give the next action',
      () => import('./commands/auto-process.ts'),
      `The agent is one of ${AGENTS.join(', ')}. A report is applied once, so the call is safe to repeat.`,
    ),
  );
  command('next-subtask <id>', 'Dispatch one subtask', () => import('./commands/next-subtask.ts')).option(
    '--parallel',
    'dispatch every subtask that can run now',
  );
  withReport(
    command(
      'complete-subtask <subtask> <verdict>',
      "Apply Rigel's report on a subtask",
      () => import('./commands/complete-subtask.ts'),
      'The verdict is COMPLETE, FAILED or BLOCKED, and counts where the report has no verdict block.',
    ),
  );
  command(
    'verify <id>',
    'Run the checks on the worktree as it stands',
    () => import('./commands/verify.ts'),
    'Records nothing. Exits with 3 where a check fails.',
  ).option('--report-file <file>', "try a draft report's verdict block too");
  command('pr <id>', 'Print the pull request body', () => import('./commands/pr.ts')).option(
    '--draft',
    'push an unfinished task and open a draft',
  );
  command(
    'sync [id]',
    'Follow pull requests: merges, pushes, conflicts, failed checks and review comments',
    () => import('./commands/sync.ts'),
    'Runs the checks again where a branch has moved, and starts no agent. Exits with 3 where a task could not be synced.',
  ).option('--all', 'every task in human-test');
}

function declareDecisions(command: Declare): void {
  command(
    'move <id> <state>',
    'Move a task one state forward',
    () => import('./commands/move.ts'),
    `The guards of the pipeline apply, and a refusal exits with 3. States: ${STATES.join(', ')}.`,
  );
  withDescription(
    command(
      'edit <id>',
      'Change a task',
      () => import('./commands/edit.ts'),
      'A new title or description closes open runs, keeps their work and returns the task to planning.',
    ),
  )
    .option('--title <text>', 'a new title', titleText)
    .option('--priority <priority>', PRIORITIES.join(', '));
  command(
    'resume <id>',
    'Lift a stop or a cancellation',
    () => import('./commands/resume.ts'),
    'Grants fresh retries, runs and budget.',
  ).option('--note <text>', 'your answer or advice, handed to the agents', someText);
  command(
    'reject <id>',
    'Send a task in human-test back to Rigel',
    () => import('./commands/reject.ts'),
    'The same pull request is updated afterwards.',
  ).requiredOption('--note <text>', 'what is wrong', someText);
  command(
    'cancel <id>',
    'Cancel a task',
    () => import('./commands/cancel.ts'),
    'Its branch and its work are kept, and tasks that come after it stop.',
  );
}

function declareInstallation(command: Declare): void {
  command(
    'install <target>',
    'Connect another tool: ci',
    () => import('./commands/install.ts'),
    'ci writes a GitHub Actions workflow that turns a labelled issue into a pull request. Safe to repeat.',
  )
    .option('--package <spec>', "ci: the git URL or tarball to install from (default: the project's dependency)")
    .option('--runner <name>', 'ci: what runs the agents (default: claude)')
    .option('--label <name>', 'ci: the label that starts a job (default: constellation)', someText)
    .option('--secret <name>', "ci: a secret for the runner, in place of its usual key's; repeatable", appended)
    .option('--force', 'overwrite a file that was edited');
  command('uninstall <target>', 'Take back what install wrote', () => import('./commands/uninstall.ts')).option(
    '--force',
    'remove a file that was edited',
  );
  command(
    'ci <step> [issue]',
    'Run a step of the GitHub Actions workflow',
    () => import('./commands/ci.ts'),
    "A job calls `run`, then `finish`. `restore ISSUE` brings an issue's task into a fresh clone, and `save ISSUE` hands it back.",
  ).option('--runner <name>', 'for `run`: what runs the agents');
}

function withCommonOptions(command: Command): Command {
  return command.option('--json', 'print JSON').option('--board <path>', 'use this board (or set CONSTELLATION_BOARD)');
}

function withDescription(command: Command): Command {
  return command
    .option('--desc <text>', 'the behaviour wanted, in full')
    .addOption(new Option('--desc-file <file>', 'read that from a file; - is stdin').conflicts('desc'));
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
