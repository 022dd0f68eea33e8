import type { SgNode } from '@ast-grep/napi';
import { emptyJavaScript, emptyTypeScript } from './javascript-bodies.ts';
import { definitionOf, FUNCTION_KINDS, ITERATING_CALL } from './javascript-definitions.ts';
import type { Language, Use } from './language.ts';
import { codeChildren, fieldText, findKinds, isKind, isOnlyStored } from './syntax.ts';

const USE_KINDS = ['call_expression', 'new_expression', 'member_expression', 'decorator', 'class_heritage'];

export async function loadJavaScript(extension: string): Promise<Language> {
  const { Lang, parse } = await import('@ast-grep/napi');
  const typed = extension.includes('t');
  const grammar = extension === '.tsx' ? Lang.Tsx : typed ? Lang.TypeScript : Lang.JavaScript;
  return {
    parse: (source) => parse(grammar, source).root(),
    definitions: (root) => findKinds(root, FUNCTION_KINDS).map(definitionOf),
    uses: (root) => findKinds(root, USE_KINDS).flatMap(usesAt),
    empty: typed ? emptyTypeScript : emptyJavaScript,
  };
}

function usesAt(node: SgNode): Use[] {
  if (node.kind() === 'member_expression') return useOf(node, node, 'read');
  if (node.kind() === 'class_heritage') {
    const base = codeChildren(node)[0];
    return useOf(node, base?.field('value') ?? base, 'call');
  }
  if (node.kind() === 'decorator') {
    const expression = codeChildren(node)[0];
    return useOf(node, expression?.field('function') ?? expression, 'decorator');
  }
  const callee = node.field('function') ?? node.field('constructor');
  const scope = node.ancestors().find((ancestor) => isKind(ancestor, FUNCTION_KINDS));
  const list = node.field('arguments');
  const callbacks = list && ITERATING_CALL.test(fieldText(callee, 'property')) ? codeChildren(list) : [];
  return [
    ...useOf(node, callee, isOnlyStored(node, scope) ? 'stored' : 'call'),
    ...callbacks.flatMap((callback) => useOf(node, callback, 'call')),
  ];
}

function useOf(node: SgNode, target: SgNode | null | undefined, how: Use['how']): Use[] {
  if (target?.kind() === 'identifier') return [{ node, name: target.text(), receiver: null, how }];
  if (target?.kind() !== 'member_expression') return [];
  const name = fieldText(target, 'property');
  if (how !== 'read' && (name === 'call' || name === 'apply')) return useOf(node, target.field('object'), how);
  const receiver = /^(?:new )?([\p{ID_Continue}$]*)/u.exec(target.text())?.[1] ?? '';
  return [{ node, name, receiver: receiver === 'super' ? 'this' : receiver, how }];
}
