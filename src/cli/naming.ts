import { isBoardId, type ParsedId, parseId } from '../core/ids.ts';
import { findByBeadsId } from '../core/origins.ts';
import type { Place } from '../store/locate.ts';
import { readBoard } from '../store/read.ts';

/** One of our ids, or that of a Beads issue which the board mirrors. */
export async function resolveId(place: Place, text = ''): Promise<ParsedId> {
  return (!isBoardId(text) && findByBeadsId(await readBoard(place), text.trim())) || parseId(text);
}
