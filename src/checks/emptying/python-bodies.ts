import type { SgNode } from '@ast-grep/napi';
import type { Definition, Edit } from './language.ts';
import { codeChildren, findOwn, replacing } from './syntax.ts';

export const FUNCTION_KINDS = ['function_definition', 'lambda'];

/** Python itself rejects None from these, or never stops, so each gives the emptiest answer that it may. */
const PROTOCOL_BODIES = new Map([
  ['__str__', "return ''"],
  ['__repr__', "return ''"],
  ['__format__', "return ''"],
  ['__fspath__', "return ''"],
  ['__bytes__', "return b''"],
  ['__len__', 'return 0'],
  ['__hash__', 'return 0'],
  ['__int__', 'return 0'],
  ['__index__', 'return 0'],
  ['__float__', 'return 0.0'],
  ['__bool__', 'return False'],
  ['__dir__', 'return []'],
  ['__iter__', 'return iter(())'],
  ['__await__', 'return iter(())'],
  ['__next__', 'raise StopIteration'],
  ['__anext__', 'raise StopAsyncIteration'],
  ['__aiter__', 'return self'],
  ['__enter__', 'return self'],
  ['__aenter__', 'return self'],
]);

export function emptyPython({ node, names }: Definition): Edit | null {
  const body = node.field('body');
  if (!body) return null;
  if (node.kind() === 'lambda') return body.text() === 'None' ? null : replacing(body, 'None');
  const statements = codeChildren(body).filter((statement, index) => index > 0 || !isDocstring(statement));
  const [first] = statements;
  if (!first || statements.every((statement) => /^(?:pass|\.\.\.|return(?: None)?)$/.test(statement.text()))) {
    return null;
  }
  // One line from the first statement on needs no knowledge of the indentation or the line ends.
  const end = (statements.at(-1) ?? first).range().end.index;
  return { start: first.range().start.index, end, text: emptyBody(node, names[0] ?? '') };
}

/** The last part of each decorator's name: `setter` for `@size.setter`. */
export function decoratorsOf(node: SgNode): string[] {
  const parent = node.parent();
  if (parent?.kind() !== 'decorated_definition') return [];
  return parent
    .children()
    .filter((child) => child.is('decorator'))
    .map((decorator) => /^@\s*(?:\w+\.)*(\w+)/.exec(decorator.text())?.[1] ?? '');
}

function isDocstring(statement: SgNode): boolean {
  return (
    statement.kind() === 'string' ||
    (statement.kind() === 'expression_statement' && statement.child(0)?.kind() === 'string')
  );
}

function emptyBody(node: SgNode, name: string): string {
  if (findOwn(node, 'yield', FUNCTION_KINDS).length === 0) return PROTOCOL_BODIES.get(name) ?? 'return None';
  const mustYieldOnce = decoratorsOf(node).some((decorator) => /contextmanager$|^fixture$/.test(decorator));
  return mustYieldOnce ? 'yield' : 'return; yield';
}
