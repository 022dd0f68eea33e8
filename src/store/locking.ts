import { join } from 'node:path';
import { withLock } from '../system/lock.ts';
import type { Place } from './locate.ts';

const PATIENCE_MS = 60_000;

export function withBoardLock<Result>(place: Place, work: () => Promise<Result>): Promise<Result> {
  return withLock(join(place.stateDir, 'board.lock'), PATIENCE_MS, work);
}
