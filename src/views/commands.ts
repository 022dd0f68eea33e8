import { join } from 'node:path';
import type { Place } from '../store/locate.ts';
import { shellLine } from '../system/quote.ts';

/** For a person to paste in the repository. It names the board only where that is not the usual one. */
export function personCommand({ root, boardFile }: Place, ...args: string[]): string {
  return shellLine([
    'constellation',
    ...args,
    ...(boardFile === join(root, 'board.json') ? [] : ['--board', boardFile]),
  ]);
}

export function driveCommand(place: Place, task: string): string {
  return personCommand(place, 'pipeline', task, '--exec');
}
