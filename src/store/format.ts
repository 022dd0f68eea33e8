import type { Board } from '../core/schema.ts';
import { errorMessage, KnownError } from '../system/errors.ts';
import { decodeText } from '../system/files.ts';

export const FORMAT_VERSION = 1;

/** The bytes are no board; the message says why. */
export class Damaged extends Error {}

/** For bytes that anyone may have written. */
export async function parseBoard(bytes: Buffer): Promise<Board> {
  const board = parseJson(bytes) as Board | null;
  if (typeof board?.version === 'number' && board.version > FORMAT_VERSION) {
    throw new KnownError(
      `The board has format version ${board.version}, and this Constellation reads up to ${FORMAT_VERSION}.`,
      'Upgrade Constellation.',
    );
  }
  const { boardFault } = await import('./validate.ts');
  const fault = boardFault(board);
  if (fault) throw new Damaged(fault);
  return board as Board;
}

function parseJson(bytes: Buffer): unknown {
  if (bytes.length === 0) throw new Damaged('it is empty');
  try {
    return JSON.parse(decodeText(bytes));
  } catch (error) {
    throw new Damaged(`it is not JSON: ${errorMessage(error)}`);
  }
}
