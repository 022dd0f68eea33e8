import { Option } from 'commander';
import { PRIORITIES, STATES, WORKFLOW_NAMES } from '../../core/vocabulary.ts';
import { listed, wholeNumber } from '../arguments.ts';
import type { Declare } from './declare.ts';

export function declareViews(command: Declare): void {
  command(
    'status',
    'Show what needs a person, what is running, and the counts',
    () => import('../commands/status.ts'),
  ).option('--watch', 'stay live; on a pipe or with --json, print again at each change');
  command(
    'list',
    'List, filter and search tasks',
    () => import('../commands/list.ts'),
    'A state, priority or workflow may be several, with commas.',
  )
    .option('--state <state>', STATES.join(', '), listed)
    .option('--priority <priority>', PRIORITIES.join(', '), listed)
    .option('--workflow <name>', WORKFLOW_NAMES.join(', '), listed)
    .option('--search <words>', 'all of these in the id, title, description, criteria or subtasks')
    .option('--needs-you', 'only tasks that are stopped or in human-test')
    .option('--ready', 'only tasks in todo that can start now, most urgent first')
    .option('--limit <count>', 'at most this many', wholeNumber);
  command(
    'show <id>',
    'Show a task with its evidence and runs, or one run',
    () => import('../commands/show.ts'),
    'TASK-001, task-1 and 1 name the same task, 1-2 its second subtask and 1.r3 its third run.',
  )
    .addOption(
      new Option(
        '--prompt [run]',
        "print a run's prompt: of r3, of an agent such as rigel, or else the newest",
      ).conflicts(['report', 'log']),
    )
    .addOption(new Option('--report [run]', 'the same for its report').conflicts('log'))
    .option('--log [run]', 'the same for what its runner printed');
  command(
    'stats [id]',
    'Show where time, retries and money go',
    () => import('../commands/stats.ts'),
    "By agent and by model, with how often work passes first time. With an id, that task's runs.",
  );
}
