import { eastAsianWidth } from 'get-east-asian-width';

// string-width rests on the same table, but takes twice as long to load as Node takes to start.
// The Unicode patterns stand inside their functions, so that Latin text never pays for compiling them.

/** Latin text and our own signs, in which each character takes one column. */
const NARROW = /^[ -~¡-¬®-˿–—‘’“”…→↑✓✗●○·■]*$/;

const clusterWidths = new Map<string, number>();

export function isNarrow(text: string): boolean {
  return NARROW.test(text);
}

export function widthOf(text: string): number {
  if (isNarrow(text)) return text.length;
  return clusterWidths.get(text) ?? clusters(text).reduce((sum, cluster) => sum + clusterWidth(cluster), 0);
}

/** What a reader sees as single characters. `Intl.Segmenter` takes quadratic time on a long text. */
export function clusters(text: string): string[] {
  if (isNarrow(text)) return [...text];
  return text.match(/\p{RI}{2}|.(?:\u200d\p{ExtPict}?|[\p{M}\p{EMod}\u1160-\u11ff]){0,30}/gsu) ?? [];
}

function clusterWidth(cluster: string): number {
  const width = clusterWidths.get(cluster) ?? measure(cluster);
  clusterWidths.set(cluster, width);
  return width;
}

function measure(cluster: string): number {
  if (/^\p{Emoji}(?:\ufe0f|\u200d|\p{EMod}|\p{RI})/u.test(cluster)) return 2;
  // Accents, joiners, and the vowels and endings of a Hangul syllable take no room of their own.
  const visible = [...cluster.replace(/[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/gu, '')];
  return visible.reduce((sum, character) => sum + eastAsianWidth(character.codePointAt(0) ?? 0), 0);
}
