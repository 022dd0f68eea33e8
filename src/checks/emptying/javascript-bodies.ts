import type { SgNode } from '@ast-grep/napi';
import { FUNCTION_KINDS } from './javascript-definitions.ts';
import type { Definition, Edit } from './language.ts';
import { codeChildren, fieldText, findOwn, replacing } from './syntax.ts';

export function emptyJavaScript(definition: Definition): Edit | null {
  const body = bodyToEmpty(definition.node);
  if (!body) return null;
  const value = nothingFor(definition, body);
  return replacing(body, value === 'undefined' ? '{}' : `{ return ${value}; }`);
}

/** The old body stays behind an early return, so that inferred types hold and no import or parameter goes unused. */
export function emptyTypeScript(definition: Definition): Edit | null {
  const { node } = definition;
  const body = bodyToEmpty(node);
  if (!body) return null;
  const nothing = `${nothingFor(definition, body)} as never`;
  if (!body.is('statement_block')) return replacing(body, `((true as boolean) ? (${nothing}) : (${body.text()}))`);
  const needsValue = node.field('return_type') !== null || returnedValues(node, body).length > 0;
  return replacing(body, `{ if (true as boolean) return${needsValue ? ` ${nothing}` : ''};${body.text().slice(1)}`);
}

function bodyToEmpty(node: SgNode): SgNode | null {
  const body = node.field('body');
  return body?.kind() === 'statement_block' && codeChildren(body).length === 0 ? null : body;
}

/** Callers chain on a promise and loop over an iterator without checking either, so those stay what they are. */
function nothingFor({ node, names }: Definition, body: SgNode): string {
  if (node.children().some((child) => child.kind() === 'async' || child.kind() === '*')) return 'undefined';
  if (names.includes('[Symbol.iterator]')) return '[][Symbol.iterator]()';
  const promises =
    /^:\s*Promise</.test(fieldText(node, 'return_type')) ||
    returnedValues(node, body).some((value) => /^(?:new )?Promise\b/.test(value.text()) || isPromiseChain(value));
  return promises ? 'Promise.resolve()' : 'undefined';
}

function isPromiseChain(value: SgNode): boolean {
  return /^(?:then|catch|finally)$/.test(fieldText(value.field('function'), 'property'));
}

function returnedValues(node: SgNode, body: SgNode): SgNode[] {
  if (body.kind() !== 'statement_block') return [body];
  return findOwn(node, 'return_statement', FUNCTION_KINDS).flatMap(codeChildren);
}
