import { wholeTaskId } from '../../core/input.ts';
import { makeContext } from '../../engine/context.ts';
import { type Synced, sync } from '../../engine/sync/syncing.ts';
import { InputError } from '../../system/errors.ts';
import type { Answer, Call } from '../call.ts';
import { tell } from '../output.ts';

const EXIT_BLOCKED = 3;

export async function run({ place, args, options }: Call<{ all?: boolean }>): Promise<Answer> {
  if (args.length > 0 === Boolean(options.all)) {
    throw new InputError(
      'Name a task, or else pass --all.',
      '`constellation list --state human-test` shows what can be followed.',
    );
  }
  const results = await sync(makeContext(place, tell), options.all ? undefined : wholeTaskId(args[0]));
  return {
    data: results,
    text: () => results.map(describe).join('\n') || 'No task is in human-test.',
    exitCode: results.some(({ outcome }) => outcome === 'failed') ? EXIT_BLOCKED : 0,
  };
}

function describe(synced: Synced): string {
  const advice = 'hint' in synced ? synced.hint : synced.next && `Next: ${synced.next}`;
  return `${synced.task} (${synced.state}): ${synced.summary}${advice ? `\n  ${advice}` : ''}`;
}
