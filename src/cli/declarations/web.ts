import { wholeNumber } from '../arguments.ts';
import type { Declare } from './declare.ts';

export function declareWeb(command: Declare): void {
  command(
    'ui',
    'Serve the board as a web page',
    () => import('../commands/ui.ts'),
    'Prints a URL that holds the token, and serves until it is stopped.',
  )
    .option('--port <number>', 'where to listen; 0 takes a free port', wholeNumber, 0)
    .option('--host <address>', 'listen here, and not only on this machine', '127.0.0.1');
}
