import type { SgNode } from '@ast-grep/napi';
import type { Definition } from './language.ts';
import { fieldText, isField, isKind } from './syntax.ts';

export const FUNCTION_KINDS = [
  'function_declaration',
  'generator_function_declaration',
  'function_expression',
  'generator_function',
  'arrow_function',
  'method_definition',
];

/** Methods that call their argument before they return. */
export const ITERATING_CALL =
  /^(?:map|flatMap|forEach|filter|reduce|find|some|every|sort|toSorted|from|replace(?:All)?)$/;

/** Calls that hand back their argument as a function, without running it. */
const WRAPPING_CALL =
  /(?:^|\.)(?:memo|forwardRef|useCallback|memoize|debounce|throttle|asyncHandler|catchAsync|freeze)$/;
const TRANSPARENT_KINDS = ['parenthesized_expression', 'as_expression', 'satisfies_expression'];
const DECLARATION_KINDS = [
  'function_declaration',
  'generator_function_declaration',
  'class_declaration',
  'abstract_class_declaration',
  'internal_module',
];
const OWNER_KINDS = [...FUNCTION_KINDS, ...DECLARATION_KINDS, 'class', 'object'];
const MEMBER_KINDS = ['pair', 'field_definition', 'public_field_definition'];

export function definitionOf(node: SgNode): Definition {
  const path = pathOf(node);
  const outer = node
    .ancestors()
    .filter((ancestor) => isKind(ancestor, OWNER_KINDS))
    .reverse()
    .flatMap((owner) => ownerPath(owner));
  const owners = [...outer, ...path.slice(0, -1)];
  const names = path.slice(-1);
  // `export default function run` is still the old default export, and `module.exports = function run` the old `run`.
  if (names.length > 0 && node.field('name') && !node.is('method_definition')) names.push(fieldText(node, 'name'));
  if (isDefaultExport(node.parent())) names.push('default');
  const variant = variantOf(node, owners, path);
  return { node, names, owners, variant, role: roleOf(node, names, variant) };
}

/** The name that a function, class or object is bound to, in parts. Empty where it has none. */
function pathOf(node: SgNode): string[] {
  if (isKind(node, [...DECLARATION_KINDS, 'method_definition'])) return [unquoted(fieldText(node, 'name'))];
  const value = unwrapped(node);
  const parent = value.parent();
  if (!parent) return [];
  if (isDefaultExport(parent)) return ['default'];
  if (parent.kind() === 'assignment_expression') return assignedPath(fieldText(parent, 'left'));
  if (!isKind(parent, [...MEMBER_KINDS, 'variable_declarator']) || !isField(parent, 'value', value)) return [];
  return [unquoted(fieldText(parent, 'name') || fieldText(parent, 'key') || fieldText(parent, 'property'))];
}

/** The members of `module.exports = {...}` count as the file's own functions, so that moving one there adds nothing. */
function ownerPath(owner: SgNode): string[] {
  const path = pathOf(owner);
  return owner.kind() === 'object' && path[0] === 'default' ? [] : path;
}

function assignedPath(target: string): string[] {
  if (/^(?:module\.)?exports$/.test(target)) return ['default'];
  return target
    .replace(/^(?:module\.)?exports(?=[.[])/, '')
    .split(/[.[\]]/)
    .filter((part) => part !== '' && part !== 'prototype')
    .map(unquoted);
}

function unwrapped(node: SgNode): SgNode {
  const parent = node.parent();
  if (parent && isKind(parent, TRANSPARENT_KINDS)) return unwrapped(parent);
  const call = parent?.kind() === 'arguments' ? parent.parent() : null;
  return call && WRAPPING_CALL.test(fieldText(call, 'function')) ? unwrapped(call) : node;
}

function isDefaultExport(node: SgNode | null): boolean {
  return node?.kind() === 'export_statement' && node.children().some((child) => child.is('default'));
}

function unquoted(name: string): string {
  return name.replace(/^["']|["']$/g, '');
}

function variantOf(node: SgNode, owners: string[], path: string[]): string {
  const holder = node.is('method_definition') ? node : unwrapped(node).parent();
  const isMember = isKind(holder, [...MEMBER_KINDS, 'method_definition']) || path.length > 1;
  if (!holder || !isMember || owners.length === 0) return '';
  const modifiers = holder.children().filter((child) => isKind(child, ['static', 'get', 'set']));
  return ['member', ...modifiers.map((modifier) => modifier.text())].join(' ');
}

function roleOf(node: SgNode, names: string[], variant: string): Definition['role'] {
  if (names.length === 0) return runsInPlace(node) ? 'inline' : 'function';
  if (names[0] === 'constructor' || isOldStyleConstructor(node, names)) return 'constructor';
  if (names[0] === 'get' && isReexport(node)) return 'hook';
  return variant.endsWith(' get') ? 'getter' : 'function';
}

function runsInPlace(node: SgNode): boolean {
  const value = unwrapped(node);
  const parent = value.parent();
  if (parent?.kind() === 'member_expression') return /^(?:call|apply)$/.test(fieldText(parent, 'property'));
  if (parent?.kind() !== 'arguments') return parent?.kind() === 'call_expression';
  const callee = parent.parent()?.field('function');
  // The second form is a UMD wrapper, which runs the factory that it is given.
  return ITERATING_CALL.test(fieldText(callee, 'property')) || callee?.kind() === 'parenthesized_expression';
}

function isOldStyleConstructor(node: SgNode, names: string[]): boolean {
  if (!isKind(node, ['function_declaration', 'function_expression'])) return false;
  return names.some((name) => /^[A-Z]/.test(name)) && /\bthis\b/.test(fieldText(node, 'body'));
}

/** Compiled modules export through `Object.defineProperty(exports, name, { get })`. */
function isReexport(node: SgNode): boolean {
  const call = node.ancestors().find((ancestor) => ancestor.is('call_expression'));
  return call?.text().startsWith('Object.defineProperty(exports,') ?? false;
}
