import { wholeTaskId } from '../../core/input.ts';
import { work } from '../../engine/jobs/worker.ts';
import type { Answer, Call } from '../call.ts';

/** Not for users: the board starts it, detached, for set-up and checks. */
export async function run({ place, args }: Call): Promise<Answer> {
  await work(place, wholeTaskId(args[0]), () => process.exit());
  return {};
}
