import { parse as parseToml, patch, stringify, TomlDocument } from '@decimalturn/toml-patch';
import { errorMessage } from '../../system/errors.ts';
import { type Format, isTable, lineEnd, type Path, syntaxFault, type Table, valueAt } from './format.ts';

// toml-patch takes the comment above an entry away with it. So whole lines are added and removed here, and it is left
// with what lies inside a line: lists, inline tables and dotted keys.

export const toml: Format = { parse, add, replace, remove };

/** A table's header or a key with its value. */
interface Statement {
  path: string[];
  isHeader: boolean;
  lines: { start: { line: number }; end: { line: number } };
}

function parse(text: string): unknown {
  try {
    return structuredClone(parseToml(text));
  } catch (error) {
    const { line = 1, column = 0 } = error as { line?: number; column?: number };
    throw syntaxFault(line, column + 1, errorMessage(error).split('\n').at(-1) ?? '');
  }
}

function add(text: string, path: Path, value: unknown): string {
  const parent = path.slice(0, -1);
  const all = statementsOf(text);
  const isInsideLine = all.some((known) => !known.isHeader && startsWith(parent, known.path));
  if (isTable(value) && !isInsideLine) {
    const body = text.trimEnd();
    const table = `${body ? '\n\n' : ''}${tableText(path, value)}`.replaceAll('\n', lineEnd(text));
    return body + table + (body ? text.slice(body.length) : lineEnd(text));
  }
  const header = all.find((known) => known.isHeader && String(known.path) === String(parent));
  if (!header) return replace(text, path, value);
  const offset = endOfLine(text, header.lines.end.line);
  return text.slice(0, offset) + lineEnd(text) + keyLines({ [String(path.at(-1))]: value }) + text.slice(offset);
}

function replace(text: string, path: Path, value: unknown): string {
  return patched(text, path.slice(0, -1), (inner) => Object.assign(inner, { [String(path.at(-1))]: value }));
}

function remove(text: string, path: Path): string {
  const inside = statementsOf(text).filter((known) => startsWith(known.path, path));
  // An empty table with a comment on its header is the user's.
  if (inside.length === 1 && inside[0]?.isHeader && lineOf(text, inside[0]).includes('#')) return text;
  if (inside.length > 0) return inside.reduceRight(withoutStatement, text);
  const last = path.at(-1) ?? '';
  return patched(text, path.slice(0, -1), (inner) =>
    Array.isArray(inner) ? inner.splice(Number(last), 1) : delete (inner as Table)[last],
  );
}

function statementsOf(text: string): Statement[] {
  return new TomlDocument(text).cst.flatMap((block) => {
    const [table, rows] = 'items' in block ? [block.key.item.value, block.items] : [[], [block]];
    const header = 'items' in block ? [{ path: table, isHeader: true, lines: block.key.loc }] : [];
    const keys = rows.flatMap((row) =>
      'key' in row ? { path: [...table, ...row.key.value], isHeader: false, lines: row.loc } : [],
    );
    return [...header, ...keys];
  });
}

/** A header takes the blank line above it along. */
function withoutStatement(text: string, { isHeader, lines }: Statement): string {
  const above = text.slice(0, endOfLine(text, lines.start.line - 1));
  const below = text.slice(endOfLine(text, lines.end.line));
  if (lines.start.line === 1) return below.replace(/^(\r?\n){1,2}/, '');
  return (isHeader ? above.replace(/\r?\n$/, '') : above) + below;
}

function patched(text: string, path: Path, change: (inner: object) => unknown): string {
  const data = parseToml(text);
  change(valueAt(data, path) as object);
  return patch(text, data);
}

/** A table that only leads to another gets no header, so the user can still declare it. */
function tableText(path: Path, table: Table): string {
  const [[key, only] = [], ...others] = Object.entries(table);
  if (key && isTable(only) && others.length === 0) return tableText([...path, key], only);
  return `[${path.join('.')}]\n${keyLines(table)}`;
}

function keyLines(table: Table): string {
  return stringify(table, { inlineTableStart: 0, bracketSpacing: false, trailingNewline: 0 });
}

function lineOf(text: string, { lines }: Statement): string {
  return text.split('\n')[lines.start.line - 1] ?? '';
}

/** The offset before that line's line end. */
function endOfLine(text: string, line: number): number {
  return text.split('\n', line).join('\n').replace(/\r$/, '').length;
}

function startsWith(path: Path, start: Path): boolean {
  return start.every((step, index) => step === path[index]);
}
