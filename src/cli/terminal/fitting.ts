import type { Span } from './blocks.ts';
import { clusters, widthOf } from './width.ts';

/** Breaks at spaces, and inside a word only where that is longer than a line. */
export function wrap(spans: Span[], room: number): Span[][] {
  if (fits(spans, room)) return [spans];
  let current: Span[] = [];
  const lines = [current];
  let used = 0;
  for (const { text, tone, whole } of spans) {
    for (const piece of whole ? [text] : pieces(text, room)) {
      const breaks = used > 0 && used + widthOf(piece) > room;
      if (breaks && piece.trim() === '') {
        used = room;
        continue;
      }
      if (breaks) {
        const last = current.at(-1);
        if (last) last.text = last.text.trimEnd();
        current = [];
        lines.push(current);
        used = 0;
      }
      append(current, { text: piece, tone });
      used += widthOf(piece);
    }
  }
  return lines;
}

export function cut(spans: Span[], room: number): Span[] {
  if (fits(spans, room)) return spans;
  const kept: Span[] = [];
  let used = 0;
  for (const { text, tone } of spans) {
    for (const cluster of clusters(text)) {
      used += widthOf(cluster);
      if (used >= room) return [...kept, { text: '…', tone }];
      append(kept, { text: cluster, tone });
    }
  }
  return kept;
}

export function widthOfAll(spans: Span[]): number {
  return spans.reduce((sum, { text }) => sum + widthOf(text), 0);
}

function fits(spans: Span[], room: number): boolean {
  return room === Number.POSITIVE_INFINITY || widthOfAll(spans) <= room;
}

function pieces(text: string, room: number): string[] {
  return (text.match(/ +|[^ ]+/g) ?? []).flatMap((word) => (widthOf(word) > room ? clusters(word) : word));
}

function append(spans: Span[], span: Span): void {
  const last = spans.at(-1);
  if (last?.tone === span.tone) last.text += span.text;
  else spans.push(span);
}
