import { STATES } from '../../core/vocabulary.ts';
import { wholeNumber } from '../arguments.ts';
import type { Declare } from './declare.ts';

export function declareViews(command: Declare): void {
  command('status', 'Show what needs a person, what is running, and the counts', () => import('../commands/status.ts'));
  command('list', 'List tasks', () => import('../commands/list.ts'))
    .option('--state <state>', STATES.join(', '))
    .option('--ready', 'only tasks in todo that can start now, most urgent first')
    .option('--limit <count>', 'at most this many', wholeNumber);
  command(
    'show <id>',
    'Show a task or subtask',
    () => import('../commands/show.ts'),
    'TASK-001, task-1 and 1 name the same task.',
  );
  command('stats [id]', 'List runs with agent, model, verdict, time and cost', () => import('../commands/stats.ts'));
}
