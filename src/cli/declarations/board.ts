import { Option } from 'commander';
import { titleText } from '../../core/input.ts';
import { PRIORITIES, WORKFLOW_NAMES } from '../../core/vocabulary.ts';
import { appended, positiveNumber, someText } from '../arguments.ts';
import { type Declare, withDescription } from './declare.ts';

export function declareBoardCommands(command: Declare): void {
  command(
    'init',
    'Make the board and constellation.json',
    () => import('../commands/init.ts'),
    'Detects the base branch and the set-up, test and coverage commands. Safe to repeat.',
  );
  withDescription(command('create', 'Add a task', () => import('../commands/create.ts')))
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
  command(
    'conflicts',
    'List files that two unfinished tasks or subtasks claim',
    () => import('../commands/conflicts.ts'),
  );
  command(
    'import <file-or-dir>',
    'Bring in tasks from Beads, Task Master, Backlog.md or an export',
    () => import('../commands/import.ts'),
    'The format is told from the content; - is stdin. Importing again updates, and leaves begun tasks alone.',
  )
    .option('--dry-run', 'report what would happen, and change nothing')
    .option('--project <name>', 'which project the ids belong to, where several use the same', someText);
  command('export', 'Print the whole board as JSON that import reads', () => import('../commands/export.ts'));
  command(
    'doctor',
    'Check git, the board, the settings, their runners, the worktrees and gh',
    () => import('../commands/doctor.ts'),
  ).option('--restore', 'bring back the newest good board if this one is corrupt or missing');
}
