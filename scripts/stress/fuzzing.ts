import assert from 'node:assert/strict';
import type { Format } from './formats.ts';
import type { Dice } from './trial.ts';

const COMMON_WORDS = [...'{}[]<>"\':,/\\ \t\n\r\0', '\r\n', '\uFEFF', '\uD83D', '😀', '\x1b[31m'];
/** A pattern that backtracks takes minutes over this much, and an honest one a few hundredths of a second. */
const SWOLLEN_LENGTH = 150_000;
const MOST_CPU_MS = 2500;

/** One of the samples, damaged in one to three places, and perhaps cut off. */
export function damage({ samples, words }: Format, dice: Dice): string {
  // The odd parts are those in marks.
  const parts = dice.pick(samples).split(/[«»]/);
  for (let left = 1 + dice.below(3); left > 0; left--) {
    const index = 2 * dice.below(Math.ceil(parts.length / 2));
    const part = parts[index] ?? '';
    const start = dice.below(part.length + 1);
    const end = start + dice.below(12);
    const word = dice.pick(dice.below(2) ? words : COMMON_WORDS);
    const stretch = part.slice(start, end);
    const swollen = (text: string): string => text.repeat(SWOLLEN_LENGTH / (text.length || 1)) + stretch;
    const isSwelling = dice.below(40) === 0;
    const changed = isSwelling
      ? swollen(dice.pick([word, stretch]))
      : dice.pick(['', word, word + stretch, stretch + stretch]);
    parts[index] = part.slice(0, start) + changed + part.slice(end);
  }
  const text = parts.join('');
  return dice.below(4) === 0 ? text.slice(0, dice.below(text.length)) : text;
}

/** Throws on a crash, a stall or a false pass. */
export function assertReadsSafely(format: Format, text: string): 'read' | 'refused' {
  const before = process.cpuUsage();
  let passes: boolean | undefined;
  try {
    passes = format.passes(text);
  } catch (error) {
    assert(format.isRefusal(error), `a crash: ${error}`);
  }
  // Processor time, which a busy machine does not stretch.
  const { user, system } = process.cpuUsage(before);
  assert(user + system < MOST_CPU_MS * 1000, `a stall of ${Math.round((user + system) / 1000)} ms`);
  assert(!passes, 'a false pass');
  return passes === undefined ? 'refused' : 'read';
}
