import type { SgNode } from '@ast-grep/napi';
import type { Definition, Use } from './language.ts';

const MAIN_GUARD = /__name__\s*==|==\s*__name__|require\.main|module\.parent|import\.meta\.(?:main|url|filename)/;

/** What has been used so far by code that must work. */
interface Reached {
  called: Set<string>;
  decorators: Set<string>;
  /** Everything called or used as a receiver: the classes and objects whose members may be meant. */
  touched: Set<string>;
  calledMembers: Set<string>;
  readMembers: Set<string>;
  ownMembers: Set<string>;
}

/**
 * The functions that run while the module loads or an object is built. Emptied, they would fail any test, however
 * hollow. Calls are followed by name, within this file.
 */
export function neededToLoad(definitions: Definition[], uses: Use[]): Set<Definition> {
  const usesByScope = groupByScope(definitions, uses);
  const usesIn = (scope: Definition | null): Use[] => usesByScope.get(scope) ?? [];
  const reached: Reached = {
    called: new Set(),
    decorators: new Set(),
    touched: new Set(),
    calledMembers: new Set(),
    readMembers: new Set(),
    ownMembers: new Set(),
  };
  for (const use of usesIn(null)) record(reached, use);
  for (const definition of definitions.filter(({ role }) => role === 'constructor')) {
    for (const use of usesIn(definition)) if (use.how !== 'stored') record(reached, use);
  }

  const needed = new Set<Definition>();
  for (let size = -1; size !== needed.size; ) {
    size = needed.size;
    for (const definition of definitions) {
      if (needed.has(definition) || !isReached(definition, reached)) continue;
      needed.add(definition);
      for (const use of usesIn(definition)) record(reached, use);
    }
  }
  return needed;
}

/** Uses by the function that runs them; null is the module itself. */
function groupByScope(definitions: Definition[], uses: Use[]): Map<Definition | null, Use[]> {
  const scopes = new Map<number, Definition>();
  for (const definition of definitions) {
    const body = definition.node.field('body');
    if (body && definition.role !== 'inline') scopes.set(body.id(), definition);
  }
  const groups = new Map<Definition | null, Use[]>();
  for (const use of uses) {
    const path = [use.node, ...use.node.ancestors()];
    const scope = path.map((node) => scopes.get(node.id())).find(Boolean) ?? null;
    if (!scope && path.some(runsOnlyAsScript)) continue;
    const group = groups.get(scope) ?? [];
    group.push(use);
    groups.set(scope, group);
  }
  return groups;
}

function runsOnlyAsScript(node: SgNode): boolean {
  const parent = node.parent();
  if (parent?.kind() !== 'if_statement' || parent.field('consequence')?.id() !== node.id()) return false;
  return MAIN_GUARD.test(parent.field('condition')?.text() ?? '');
}

function record(reached: Reached, { name, receiver, how }: Use): void {
  if (how === 'decorator') reached.decorators.add(name);
  if (receiver === null) {
    if (how !== 'read') reached.called.add(name);
    reached.touched.add(name);
    return;
  }
  (how === 'read' ? reached.readMembers : reached.calledMembers).add(name);
  // `this` may be any class here, since methods are inherited.
  if (receiver === 'this') reached.ownMembers.add(name);
  if (how === 'read') return;
  if (receiver === 'exports' || receiver === 'module') reached.called.add(name);
  reached.touched.add(receiver);
}

function isReached({ names, owners, role, variant }: Definition, reached: Reached): boolean {
  if (role === 'hook') return true;
  // A decorator's inner functions run too, and so does the `__call__` of a class that is one.
  if (owners.some((owner) => reached.decorators.has(owner))) return true;
  const ownerTouched = owners.some((owner) => reached.touched.has(owner));
  if (role === 'constructor') return [...names, ...owners].some((name) => reached.called.has(name));
  const isMember = variant !== '';
  return names.some((name) => {
    if (!isMember) return reached.called.has(name);
    const used = reached.calledMembers.has(name) || (role === 'getter' && reached.readMembers.has(name));
    return used && (ownerTouched || reached.ownMembers.has(name));
  });
}
