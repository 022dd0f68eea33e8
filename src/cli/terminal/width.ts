import { eastAsianWidth } from 'get-east-asian-width';

// string-width, which rests on the same table, takes twice as long to load as Node takes to start.

/** Latin text and our own signs, in which each character takes one column. */
const NARROW = /^[ -~¡-¬®-˿–—‘’“”…→↑✓✗●○·■]*$/;

/** Made on first use, since even parsing their Unicode classes shows in a quick command's time. */
let patterns: Record<'cluster' | 'emoji' | 'invisible', RegExp> | undefined;

export function isNarrow(text: string): boolean {
  return NARROW.test(text);
}

export function widthOf(text: string): number {
  if (isNarrow(text)) return text.length;
  return clusters(text).reduce((sum, cluster) => sum + clusterWidth(cluster), 0);
}

/** What a reader sees as single characters. `Intl.Segmenter` takes quadratic time on a long text. */
export function clusters(text: string): string[] {
  return isNarrow(text) ? [...text] : (text.match(unicode().cluster) ?? []);
}

function clusterWidth(cluster: string): number {
  if (unicode().emoji.test(cluster)) return 2;
  return [...cluster.replace(unicode().invisible, '')].reduce(
    (sum, character) => sum + eastAsianWidth(character.codePointAt(0) ?? 0),
    0,
  );
}

function unicode(): NonNullable<typeof patterns> {
  const hangulEndings = String.raw`\u1160-\u11ff`;
  patterns ??= {
    cluster: new RegExp(
      String.raw`\p{RI}{2}|.(?:\u200d\p{ExtPict}|[\p{M}\p{EMod}\u200d${hangulEndings}]){0,30}`,
      'gsu',
    ),
    emoji: /^\p{Emoji}(?:\ufe0f|\u200d|\p{EMod}|\p{RI})/u,
    invisible: new RegExp(String.raw`[\p{Mn}\p{Me}\p{Cf}${hangulEndings}]`, 'gu'),
  };
  return patterns;
}
