import { InputError } from '../system/errors.ts';

/** In characters. */
export const LONGEST = { message: 8000, summary: 4000, title: 200, remark: 300, query: 500, bundle: 256_000 };

export const MOST_FILES = 50;
export const MOST_MENTIONS = 20;
export const LONGEST_WAIT_SECONDS = 50;

/** A page ends at whichever limit it meets first, which keeps it within what every harness shows its model. */
export const PAGE = { usual: 20, most: 100, characters: 24_000 };

/** An emoji is one character, though two of a string's units. */
export function characters(text: string): number {
  return text.replace(/[\u{10000}-\u{10ffff}]/gu, ' ').length;
}

export function requireWithin(what: keyof typeof LONGEST, length: number, hint = 'Shorten it.'): void {
  if (length <= LONGEST[what]) return;
  throw new InputError(`The ${what} has ${length} characters, and the limit is ${LONGEST[what]}.`, hint);
}
