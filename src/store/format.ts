import type { Board } from '../core/schema.ts';
import { errorMessage, KnownError } from '../system/errors.ts';
import { decodeText } from '../system/files.ts';

export const FORMAT_VERSION = 1;

/** The bytes are no board; the message says why. */
export class Damaged extends Error {}

/** One task to a line: as quick as compact JSON, and a person can still repair it. */
export function serializeBoard({ tasks, ...header }: Board): Buffer {
  const lines = tasks.map((task) => `\n${JSON.stringify(task)}`).join(',');
  return Buffer.from(`${JSON.stringify(header).slice(0, -1)},"tasks":[${lines}\n]}\n`);
}

/** Bytes that we wrote ourselves are `trusted`, which spares loading and running the schema. */
export async function parseBoard(bytes: Buffer, trusted = false): Promise<Board> {
  const board = parseJson(bytes) as Board | null;
  if (typeof board?.version === 'number' && board.version > FORMAT_VERSION) {
    throw new KnownError(
      `The board has format version ${board.version}, and this Constellation reads up to ${FORMAT_VERSION}.`,
      'Upgrade Constellation.',
    );
  }
  if (trusted && board?.version === FORMAT_VERSION && Array.isArray(board.tasks)) return board;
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
