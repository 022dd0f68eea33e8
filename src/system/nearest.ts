import { distance } from 'fastest-levenshtein';

const LONGEST_COMPARED = 200;

/** The candidates that look most like the word, nearest first. */
export function nearest(word: string, candidates: Iterable<string>, most = 1): string[] {
  const plain = (text: string): string => text.slice(0, LONGEST_COMPARED).toLowerCase();
  return [...new Set(candidates)]
    .map((candidate) => {
      const [a, b] = [plain(word), plain(candidate)];
      const weight = a.includes(b) || b.includes(a) ? 0.5 : 1;
      return { candidate, gap: (weight * distance(a, b)) / Math.max(a.length, b.length, 1) };
    })
    .sort((a, b) => a.gap - b.gap)
    .slice(0, most)
    .map(({ candidate }) => candidate);
}
