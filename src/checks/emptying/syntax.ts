import type { SgNode } from '@ast-grep/napi';
import type { Edit } from './language.ts';

export function findKinds(root: SgNode, kinds: string[]): SgNode[] {
  return root.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });
}

export function isKind(node: SgNode | null | undefined, kinds: string[]): boolean {
  return kinds.includes(String(node?.kind()));
}

export function isField(parent: SgNode, field: string, node: SgNode): boolean {
  return parent.field(field)?.id() === node.id();
}

export function fieldText(node: SgNode | null | undefined, field: string): string {
  return node?.field(field)?.text() ?? '';
}

export function codeChildren(node: SgNode): SgNode[] {
  return node.namedChildren().filter((child) => !child.is('comment'));
}

/** The nodes of `kind` in a function, leaving out those of the functions inside it. */
export function findOwn(owner: SgNode, kind: string, functionKinds: string[]): SgNode[] {
  const isOwn = (node: SgNode): boolean =>
    node
      .ancestors()
      .find((ancestor) => isKind(ancestor, functionKinds))
      ?.id() === owner.id();
  return findKinds(owner, [kind]).filter(isOwn);
}

export function replacing(node: SgNode, text: string): Edit {
  const { start, end } = node.range();
  return { start: start.index, end: end.index, text };
}

/** The parser never throws: it wraps what it cannot read, and makes up empty tokens for what is missing. */
export function hasSyntaxError(root: SgNode): boolean {
  if (root.find({ rule: { kind: 'ERROR' } })) return true;
  return root.findAll({ rule: { regex: '^$' } }).some((node) => node.id() !== root.id());
}

/** Whether a call's result is dropped, or put in a field that the rest of `scope` does not reach into. */
export function isOnlyStored(call: SgNode, scope: SgNode | undefined): boolean {
  const parent = call.parent();
  if (isKind(parent, ['expression_statement'])) return true;
  if (!scope || !isKind(parent, ['assignment', 'assignment_expression'])) return false;
  const target = fieldText(parent, 'left');
  return /^(?:this|self)\.[#\w]+$/.test(target) && scope.text().split(target).length === 2;
}
