import {
  applyEdits,
  createScanner,
  type Edit,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type Format, lineEnd, type Path, syntaxFault } from './format.ts';

// jsonc-parser's own `modify` lays out the neighbours of an edit anew, and drops their comments. So only its tree is used.

export const json: Format = {
  parse: (text) => structuredClone(getNodeValue(treeOf(withRoot(text)))),
  add,
  replace,
  remove,
};

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

function add(original: string, path: Path, value: unknown): string {
  const text = withRoot(original);
  const parent = nodeAt(text, path.slice(0, -1));
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const offset = text.slice(0, close).trimEnd().length;
  const closesBelow = text.slice(offset, close).includes('\n');
  const isInline = last
    ? !closesBelow && !spaceBefore(text, last).includes('\n')
    : Boolean(parent.parent) && !text.trim().includes('\n');
  const unit = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  ';
  const outer = lineEnd(text) + indentOf(text, parent);
  const inner = last && spaceBefore(text, last).includes('\n') ? lineEnd(text) + indentOf(text, last) : outer + unit;
  const key = parent.type === 'object' ? `${JSON.stringify(path.at(-1))}: ` : '';
  const member = isInline
    ? `${last ? ' ' : ''}${key}${JSON.stringify(value)}`
    : `\n${key}${laidOut(value, unit)}`.replaceAll('\n', inner);

  if (!last) return inserted(text, offset, isInline || closesBelow ? member : member + outer);
  if (commaAfter(text, last).length > 0) return inserted(text, offset, `${member},`);
  return inserted(inserted(text, offset, member), endOf(last), ',');
}

function replace(text: string, path: Path, value: unknown): string {
  const { offset, length } = nodeAt(text, path);
  return applyEdits(text, [{ offset, length, content: laidOut(value, ' ') }]);
}

function remove(text: string, path: Path): string {
  const node = nodeAt(text, path);
  // It holds only comments, which are the user's.
  if (node.children?.length === 0 && text.slice(node.offset + 1, endOf(node) - 1).trim()) return text;
  const member = node.parent?.type === 'property' ? node.parent : node;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const commas = ownComma.length === 0 && previous ? commaAfter(text, previous) : ownComma;

  const start = member.offset - spaceBefore(text, member).length;
  const sharesLine = !/^,?[ \t]*\r?\n/.test(text.slice(endOf(member)));
  // Without its line break, a comment above would swallow the rest of the line.
  const followsComment = /\/\/.*$/.test(text.slice(previous ? endOf(previous) : member.parent?.offset, start));
  const offset = sharesLine && followsComment ? member.offset : start;
  const result = applyEdits(text, [{ offset, length: endOf(member) - offset, content: '' }, ...commas]);
  return siblings.length === 1 ? closedUp(result, member.parent?.offset ?? 0) : result;
}

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, OPTIONS) as Node;
  const [fault] = errors;
  if (!fault) return tree;
  const lines = text.slice(0, fault.offset).split('\n');
  const cause = printParseErrorCode(fault.error).replace(/\B[A-Z]/g, ' $&');
  throw syntaxFault(lines.length, (lines.at(-1)?.length ?? 0) + 1, cause.toLowerCase());
}

/** A file may be blank, or hold only comments. */
function withRoot(text: string): string {
  if (treeOf(text)) return text;
  return `${text.trim() ? text.trimEnd() + lineEnd(text) : ''}{}${lineEnd(text)}`;
}

/** Of two equal keys the last counts, as it does for the harness. */
function nodeAt(text: string, path: Path): Node {
  return path.reduce((node, step) => {
    if (typeof step === 'number') return node.children?.[step] as Node;
    return node.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1] as Node;
  }, treeOf(text));
}

/** As formatters have it: a list of plain values stays on one line. */
function laidOut(value: unknown, unit: string): string {
  const plainList = /\[\n\s*((?:"(?:[^"\\]|\\.)*",?\n\s*)+)\]/g;
  return JSON.stringify(value, null, unit).replace(plainList, (_, items) => `[${items.trim().replace(/\n\s*/g, ' ')}]`);
}

/** The edit that removes it, if there is one. */
function commaAfter(text: string, node: Node): Edit[] {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  const offset = scanner.getTokenOffset();
  return text[offset] === ',' ? [{ offset, length: 1, content: '' }] : [];
}

function closedUp(text: string, open: number): string {
  return text.slice(0, open + 1) + text.slice(open + 1).replace(/^\s+(?=[\]}])/, '');
}

function inserted(text: string, offset: number, content: string): string {
  return applyEdits(text, [{ offset, length: 0, content }]);
}

function spaceBefore(text: string, { offset }: Node): string {
  return text.slice(text.slice(0, offset).trimEnd().length, offset);
}

function indentOf(text: string, { offset }: Node): string {
  return text.slice(text.lastIndexOf('\n', offset) + 1).match(/^[ \t]*/)?.[0] ?? '';
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
