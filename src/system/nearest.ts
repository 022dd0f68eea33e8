import { distance } from 'fastest-levenshtein';

const LONGEST_COMPARED = 200;
/** The share of a word's letters that may be wrong. */
const WIDEST_SLIP = 0.5;

/** The candidates that look most like the word, nearest first. */
export function nearest(word: string, candidates: Iterable<string>, most = 1): string[] {
  return ranked(word, candidates)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}

/** The nearest candidate, if it is near enough to have been meant. */
export function lookalike(word: string, candidates: Iterable<string>): string | undefined {
  const [best] = word.trim() === '' ? [] : ranked(word.trim(), candidates);
  return best && best.gap <= WIDEST_SLIP ? best.candidate : undefined;
}

function ranked(word: string, candidates: Iterable<string>): { candidate: string; gap: number }[] {
  const plain = (text: string): string => text.slice(0, LONGEST_COMPARED).toLowerCase();
  return [...new Set(candidates)]
    .map((candidate) => {
      const [a, b] = [plain(word), plain(candidate)];
      const weight = a.includes(b) || b.includes(a) ? 0.5 : 1;
      return { candidate, gap: (weight * distance(a, b)) / Math.max(a.length, b.length, 1) };
    })
    .sort((a, b) => a.gap - b.gap);
}
