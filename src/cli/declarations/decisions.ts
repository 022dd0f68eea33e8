import { titleText } from '../../core/input.ts';
import { PRIORITIES, STATES } from '../../core/vocabulary.ts';
import { someText } from '../arguments.ts';
import { type Declare, withDescription } from './declare.ts';

export function declareDecisions(command: Declare): void {
  command(
    'move <id> <state>',
    'Move a task one state forward',
    () => import('../commands/move.ts'),
    `The guards of the pipeline apply, and a refusal exits with 3. States: ${STATES.join(', ')}.`,
  );
  withDescription(
    command(
      'edit <id>',
      'Change a task',
      () => import('../commands/edit.ts'),
      'A new title or description closes open runs, keeps their work and returns the task to planning.',
    ),
  )
    .option('--title <text>', 'a new title', titleText)
    .option('--priority <priority>', PRIORITIES.join(', '));
  command(
    'resume <id>',
    'Lift a stop or a cancellation',
    () => import('../commands/resume.ts'),
    'Grants fresh retries, runs and budget.',
  ).option('--note <text>', 'your answer or advice, handed to the agents', someText);
  command(
    'reject <id>',
    'Send a task in human-test back to Rigel',
    () => import('../commands/reject.ts'),
    'The same pull request is updated afterwards.',
  ).requiredOption('--note <text>', 'what is wrong', someText);
  command(
    'cancel <id>',
    'Cancel a task',
    () => import('../commands/cancel.ts'),
    'Its branch and its work are kept, and tasks that come after it stop.',
  );
}
