/** Latin text and our own signs, in which each character takes one column. */
const NARROW = /^[ -~¡-¬®-˿–—‘’“”…→↑✓✗●○·█░]*$/;
/** A flag, or a character with whatever attaches to it. `Intl.Segmenter` takes quadratic time on a long text. */
const CLUSTER = String.raw`\p{RI}{2}|.(?:[\p{M}\p{EMod}\u1160-\u11ff]|\u200d.){0,30}`;

const known = new Map<string, number>();
let clusterWidth = (_cluster: string): number => 1;
let clusterPattern: RegExp | undefined;

export function isNarrow(text: string): boolean {
  return NARROW.test(text);
}

/** Until this is called, every character counts as one column. The library takes longer to load than Node itself. */
export async function learnWideCharacters(): Promise<void> {
  const { default: stringWidth } = await import('string-width');
  clusterWidth = (cluster) => {
    if (!known.has(cluster)) known.set(cluster, stringWidth(cluster));
    return known.get(cluster) ?? 1;
  };
}

export function widthOf(text: string): number {
  if (isNarrow(text)) return text.length;
  return clusters(text).reduce((sum, cluster) => sum + clusterWidth(cluster), 0);
}

/** What a reader sees as single characters. */
export function clusters(text: string): string[] {
  if (isNarrow(text)) return [...text];
  clusterPattern ??= new RegExp(CLUSTER, 'gsu');
  return text.match(clusterPattern) ?? [];
}
