import type { SgNode } from '@ast-grep/napi';
import type { Definition, Language, Use } from './language.ts';
import { decoratorsOf, emptyPython, FUNCTION_KINDS } from './python-bodies.ts';
import { codeChildren, fieldText, findKinds, findOwn, isField, isKind, isOnlyStored } from './syntax.ts';

const CONSTRUCTOR = /^__(?:init|new|post_init|attrs_post_init|setattr|getattr|getattribute)__$/;
const CLASS_HOOK =
  /^(?:__(?:init_subclass|set_name|class_getitem|prepare|mro_entries|subclasshook)__|_generate_next_value_)$/;
const ITERATING_CALL = /^(?:map|filter|sorted|min|max|reduce|sort|sub)$/;

let loading: Promise<Language> | undefined;

/** ast-grep takes extra languages only once in a process. */
export function loadPython(): Promise<Language> {
  loading ??= register();
  return loading;
}

async function register(): Promise<Language> {
  const [{ parse, registerDynamicLanguage }, grammar] = await Promise.all([
    import('@ast-grep/napi'),
    import('@ast-grep/lang-python'),
  ]);
  registerDynamicLanguage({ python: grammar.default });
  return {
    parse: (source) => parse('python', source).root(),
    definitions: (root) => findKinds(root, FUNCTION_KINDS).filter(isImplementation).map(definitionOf),
    uses: (root) => findKinds(root, ['call', 'attribute', 'decorator', 'class_definition']).flatMap(usesAt),
    empty: emptyPython,
  };
}

/** The keyword `lambda` has the same kind as the expression, but no body. */
function isImplementation(node: SgNode): boolean {
  return node.field('body') !== null && !decoratorsOf(node).includes('overload');
}

function definitionOf(node: SgNode): Definition {
  const outer = node
    .ancestors()
    .filter((ancestor) => isKind(ancestor, [...FUNCTION_KINDS, 'class_definition', 'dictionary']));
  const path = pathOf(node);
  const names = path.slice(-1);
  const decorators = decoratorsOf(node);
  const isMember = isKind(outer[0], ['class_definition', 'dictionary']) || path.length > 1;
  const accessor = decorators.find((name) => name === 'setter' || name === 'deleter');
  return {
    node,
    names,
    owners: [...outer.toReversed().flatMap(pathOf), ...path.slice(0, -1)],
    variant: isMember ? (accessor ?? 'member') : '',
    role: roleOf(node, names[0], decorators),
  };
}

function pathOf(node: SgNode): string[] {
  if (node.field('name')) return [fieldText(node, 'name')];
  const parent = node.parent();
  if (parent?.kind() === 'parenthesized_expression') return pathOf(parent);
  if (parent?.kind() === 'assignment' && isField(parent, 'right', node)) return fieldText(parent, 'left').split('.');
  return parent?.kind() === 'pair' ? [fieldText(parent, 'key').replace(/^["']|["']$/g, '')] : [];
}

function roleOf(node: SgNode, name: string | undefined, decorators: string[]): Definition['role'] {
  if (name === undefined) {
    const call = node.ancestors().find((ancestor) => ancestor.is('call'));
    return ITERATING_CALL.test(lastName(fieldText(call, 'function'))) ? 'inline' : 'function';
  }
  if (CONSTRUCTOR.test(name)) return 'constructor';
  if (CLASS_HOOK.test(name) || isDecorator(node)) return 'hook';
  // Pydantic builds an object from what its validators return.
  if (decorators.some((decorator) => /^(?:field_|model_|root_)?validator$/.test(decorator))) return 'constructor';
  return decorators.some((decorator) => decorator.endsWith('property')) ? 'getter' : 'function';
}

/** Other modules apply a decorator while they load, so it is told by its shape. */
function isDecorator(node: SgNode): boolean {
  const body = fieldText(node, 'body');
  if (/@(?:functools\.)?wraps\(/.test(body)) return true;
  if (!/\((?:self, )?(?:f|fn|func|function|cls|klass)\s*[:)]/.test(node.text())) return false;
  const inner = [...body.matchAll(/\bdef (\w+)/g)].map((match) => match[1]);
  const returned = findOwn(node, 'return_statement', FUNCTION_KINDS).flatMap(codeChildren);
  return returned.some(
    (value) => /^(?:f|fn|func|function|cls|klass)$/.test(value.text()) || inner.includes(value.text()),
  );
}

function usesAt(node: SgNode): Use[] {
  if (node.kind() === 'attribute') return useOf(node, node, 'read');
  if (node.kind() === 'class_definition') return argumentsOf(node.field('superclasses')).flatMap(baseUse);
  if (node.kind() === 'decorator') {
    const expression = codeChildren(node)[0];
    return useOf(node, expression?.field('function') ?? expression, 'decorator');
  }
  const callee = node.field('function');
  const scope = node.ancestors().find((ancestor) => isKind(ancestor, FUNCTION_KINDS));
  const callbacks = ITERATING_CALL.test(lastName(callee?.text() ?? '')) ? argumentsOf(node.field('arguments')) : [];
  return [
    ...useOf(node, callee, isOnlyStored(node, scope) ? 'stored' : 'call'),
    ...callbacks.flatMap((callback) => useOf(node, callback.field('value') ?? callback, 'call')),
  ];
}

/** A base's methods can be reached through its subclass. A metaclass wraps every class made with it, as a decorator would. */
function baseUse(argument: SgNode): Use[] {
  if (argument.kind() === 'identifier') return [{ node: argument, name: argument.text(), receiver: null, how: 'read' }];
  return fieldText(argument, 'name') === 'metaclass' ? useOf(argument, argument.field('value'), 'decorator') : [];
}

function argumentsOf(list: SgNode | null): SgNode[] {
  return list ? codeChildren(list) : [];
}

function useOf(node: SgNode, target: SgNode | null | undefined, how: Use['how']): Use[] {
  if (target?.kind() === 'identifier') {
    // In a class body, a bare name can also be an earlier method of that class.
    const scope = node.ancestors().find((ancestor) => isKind(ancestor, [...FUNCTION_KINDS, 'class_definition']));
    const receivers = scope?.kind() === 'class_definition' ? [null, 'this'] : [null];
    return receivers.map((receiver) => ({ node, name: target.text(), receiver, how }));
  }
  if (target?.kind() !== 'attribute') return [];
  const receiver = /^\p{ID_Continue}*/u.exec(target.text())?.[0] ?? '';
  const isOwnObject = ['self', 'cls', 'super'].includes(receiver);
  return [{ node, name: fieldText(target, 'attribute'), receiver: isOwnObject ? 'this' : receiver, how }];
}

function lastName(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf('.') + 1);
}
