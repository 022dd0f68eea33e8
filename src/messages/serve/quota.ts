import { Blocked } from '../../system/errors.ts';
import type { Link } from '../operations.ts';

/** What one token is using. */
export interface Usage {
  openCalls: number;
  /** Of input, since the start of `minute`. */
  characters: number;
  minute: number;
}

const MOST_OPEN_CALLS = 50;
const CHARACTERS_A_MINUTE = 5_000_000;
/** A small call counts as this many characters, which limits the number of calls too. */
const SMALLEST_CALL = 1000;

/** Keeps one token from taking the server's time from the others. It counts calls, since a request can hold many. */
export function withQuota(link: Link, usage: Usage): Link {
  return async (caller, operation, input, signal): Promise<never> => {
    charge(usage, Math.max(JSON.stringify(input).length, SMALLEST_CALL));
    usage.openCalls++;
    try {
      return (await link(caller, operation, input, signal)) as never;
    } finally {
      usage.openCalls--;
    }
  };
}

function charge(usage: Usage, characters: number): void {
  if (usage.openCalls >= MOST_OPEN_CALLS) {
    throw new Blocked(`This token has ${MOST_OPEN_CALLS} calls open, which is the limit.`, 'Let a wait end first.');
  }
  const minute = Math.floor(Date.now() / 60_000);
  if (minute !== usage.minute) Object.assign(usage, { minute, characters: 0 });
  if (usage.characters + characters > CHARACTERS_A_MINUTE) {
    throw new Blocked('This token has reached its limit of calls and text for this minute.', 'Try again in a minute.');
  }
  usage.characters += characters;
}
