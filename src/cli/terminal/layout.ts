import { printable } from '../../render/escape.ts';
import type { Block, Cell, Span } from './blocks.ts';
import { cut, widthOfAll, wrap } from './fitting.ts';
import { currentScreen, PLAIN, paint, type Screen } from './screen.ts';
import { isNarrow } from './width.ts';

const GUTTER = '  ';
/** On a screen too narrow to give a last cell this much, the row runs over. */
const LEAST_ROOM = 16;

/** Text for stdout that holds no escape sequence but our own colours. */
export type Rendered = string & { readonly harmless: true };

export function render(blocks: Block[], screen = currentScreen()): Rendered {
  return blocks
    .filter(({ rows }) => rows.length > 0)
    .map((block) => layOut(block, screen))
    .join('\n') as Rendered;
}

/** Columns as wide as their widest cell; the last is left ragged. */
export function table(rows: string[][]): string {
  return render([{ rows }], PLAIN);
}

function layOut({ rows, indent = 0, clips, figuresFrom = Number.POSITIVE_INFINITY }: Block, screen: Screen): string {
  const painted = (spans: Span[]): string => spans.reduce((all, { text, tone }) => all + paint(tone, text, screen), '');
  const widths = columnWidths(rows);
  const lines = rows.map((row) => {
    let start = ' '.repeat(indent);
    let used = indent;
    for (let column = 0; column < row.length - 1; column++) {
      const width = widths[column];
      if (!width) continue;
      const spans = spansOf(row[column]);
      const padding = ' '.repeat(width - widthOfAll(spans));
      start += (column >= figuresFrom ? padding + painted(spans) : painted(spans) + padding) + GUTTER;
      used += width + GUTTER.length;
    }
    const last = spansOf(row.at(-1));
    const room = Math.max(LEAST_ROOM, screen.columns - used);
    const rest = clips
      ? painted(cut(last, room))
      : wrap(last, room)
          .map(painted)
          .join(`\n${' '.repeat(used)}`);
    return (start + rest).trimEnd();
  });
  return lines.join('\n');
}

function columnWidths(rows: Cell[][]): number[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (let column = 0; column < row.length - 1; column++)
      widths[column] = Math.max(widths[column] ?? 0, widthOfAll(spansOf(row[column])));
  }
  return widths;
}

/** Every text passes through here, and comes out as one line with no escape sequence. */
function spansOf(cell: Cell = ''): Span[] {
  if (Array.isArray(cell)) return cell.flatMap(spansOf);
  const span: Span = typeof cell === 'string' ? { text: cell, tone: 'plain' } : cell;
  if (isNarrow(span.text)) return [span];
  return [{ ...span, text: printable(span.text).replaceAll('\t', '  ').replaceAll('\n', ' ') }];
}
