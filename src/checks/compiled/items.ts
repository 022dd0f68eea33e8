// Go, Rust and Java are cut into declarations by their brackets, which needs no parser and survives errors.

export interface Span {
  start: number;
  end: number;
}

/** A declaration with its attributes or annotations. */
export interface Item extends Span {
  /** Its text, with comments and the insides of literals blanked. */
  outline: string;
}

const COMMENT_OR_LITERAL =
  /\/\/.*|\/\*[\s\S]*?\*\/|\b[bc]?r(#*)"[\s\S]*?"\1|"""[\s\S]*?"""|"(?:[^"\\]|\\[\s\S])*"|`[^`]*`|'(?:[^'\\\n]|\\.[^'\n]*)'/gu;
const CONTAINER = /^[^{]*\b(?:mod|class) \w+[^{]*\{/;

export function topItems(path: string, text: string): Item[] {
  const outline = text.replace(COMMENT_OR_LITERAL, (found) =>
    // Rust's documentation comments belong to the item below them, and do not compile without it.
    found.startsWith('///') && path.endsWith('.rs')
      ? '_'.padEnd(found.length)
      : found.startsWith('/')
        ? blank(found)
        : '_'.repeat(found.length),
  );
  return split(outline, 0, path.endsWith('.go'));
}

/** The function, import or other declaration at a position, looking into modules and classes. */
export function itemAt(items: Item[], position: number): Item | undefined {
  const item = items.find(({ start, end }) => start <= position && position < end);
  const header = item && CONTAINER.exec(item.outline)?.[0];
  if (!item || !header) return item;
  return itemAt(split(item.outline.slice(header.length, -1), item.start + header.length, false), position) ?? item;
}

/** Everything else stays on its line and in its column. */
export function blankOut(text: string, spans: Span[]): string {
  return spans.reduce(
    (rest, { start, end }) => rest.slice(0, start) + blank(rest.slice(start, end)) + rest.slice(end),
    text,
  );
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

function split(outline: string, offset: number, endsWithLine: boolean): Item[] {
  const items: Item[] = [];
  let [from, depth] = [0, 0];
  for (const { 0: mark, index } of outline.matchAll(/\}\s*;|[;\n()[\]{}]/g)) {
    if ('([{'.includes(mark)) depth++;
    else if (/^[)\]}]/.test(mark)) depth--;
    if (depth !== 0) continue;
    const end = index + mark.length;
    const text = outline.slice(from, end).trimStart();
    const isInnerAttribute = mark === ']' && text.startsWith('#!');
    if (!(endsWithLine ? mark === '\n' : /^[;}]/.test(mark) || isInnerAttribute)) continue;
    if (text) items.push({ start: offset + end - text.length, end: offset + end, outline: text });
    from = end;
  }
  return items;
}
