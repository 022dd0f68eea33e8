import { some } from '../core/phrases.ts';
import type { CoverageResult } from './evidence.ts';

export function percent({ covered, total }: CoverageResult): number {
  return total === 0 ? 100 : Math.floor((covered * 100) / total);
}

/** Such as `src/a.ts:3-5,9`. */
export function uncoveredPlaces({ uncovered }: CoverageResult): string[] {
  return uncovered.map(({ file, lines }) => {
    const spans: [number, number][] = [];
    for (const line of lines) {
      const last = spans.at(-1);
      if (last?.[1] === line - 1) last[1] = line;
      else spans.push([line, line]);
    }
    return `${file}:${some(
      spans.map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`)),
      30,
      ',',
    )}`;
  });
}
