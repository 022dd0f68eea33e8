import { cycleFinder, type Edges, pointsForward, ranks } from '../core/graph.ts';
import { groupBy } from '../core/groups.ts';
import type { Placed } from '../core/waiting.ts';
import type { Notes } from './notes.ts';
import type { Slot } from './placing.ts';

type OnEdge<Result> = (from: string, to: string) => Result;

/** A chain of parents hands down no more than this, which keeps the work linear. */
const MOST_INHERITED = 50;

/** What each entry comes after, as ids of the board and by its own id there. The result has no cycle. */
export function linkEntries(slots: Map<string, Slot>, known: Map<string, Placed>, notes: Notes): Map<string, string[]> {
  const stated = new Map<string, string[]>();
  const names = new Map<string, string>();
  for (const slot of slots.values()) {
    names.set(slot.item.id, slot.entry.id);
    const after = slot.entry.after.flatMap((id) => {
      const other = slots.get(id) ?? known.get(id);
      const fault = other ? faultOf(slot, other, slots.get(id)?.entry.state ?? other.item.state) : 'danglingDependency';
      if (fault) notes.add(fault, `${slot.entry.id} after ${id}`);
      return other && !fault ? [other.item.id] : [];
    });
    stated.set(slot.item.id, after);
  }
  // Items that have left the source keep their edges.
  const held = new Map<string, string[]>();
  for (const [id, { item }] of known) if (!slots.has(id)) held.set(item.id, item.after ?? []);
  const report = (from: string, to: string): void =>
    notes.add('cycle', `${names.get(from)} after ${names.get(to) ?? to}`);
  cutCycles(stated, report);
  const edges = (id: string): string[] => stated.get(id) ?? held.get(id) ?? [];
  if (held.size > 0) {
    const onOneCycle = cycleFinder(stated.keys(), edges);
    cutEdges(stated, (from, to) => held.has(to) && onOneCycle(from, to), report);
  }
  addNesting(stated, edges, [...slots.values()].filter(isNested));
  return stated;
}

/** Takes out one edge of each cycle. */
export function cutCycles(edges: Map<string, string[]>, report: OnEdge<void>): void {
  const order = ranks(edges.keys(), (id) => edges.get(id) ?? []);
  cutEdges(edges, (from, to) => pointsForward(order, from, to), report);
}

function cutEdges(edges: Map<string, string[]>, isCut: OnEdge<boolean>, report: OnEdge<void>): void {
  for (const [from, targets] of edges) {
    const kept: string[] = [];
    for (const to of targets) {
      if (isCut(from, to)) report(from, to);
      else kept.push(to);
    }
    edges.set(from, kept);
  }
}

function faultOf(slot: Slot, other: Placed, state: string): 'dependencyOnFamily' | 'cancelledDependency' | null {
  const isFamily = slot.task.id === other.task.id && slot.item.id !== other.item.id;
  if (isFamily && [slot.item.id, other.item.id].includes(slot.task.id)) return 'dependencyOnFamily';
  return state === 'cancelled' && slot.entry.state === 'todo' ? 'cancelledDependency' : null;
}

type Nested = Slot & { parent: Slot };

function isNested(slot: Slot): slot is Nested {
  return slot.parent?.task === slot.task && slot.parent.item !== slot.task;
}

/**
 * A parent between root and leaf becomes a subtask beside its children. The order that its nesting stood for is spelt
 * out: they wait for what it waits for, and it waits for them, wherever that closes no cycle.
 */
function addNesting(stated: Map<string, string[]>, edges: Edges<string>, nested: Nested[]): void {
  if (nested.length === 0) return;
  const inherited = new Map<string, string[]>();
  const children = groupBy(nested, ({ parent }) => [parent.item.id]);
  for (const { item, parent } of nested) {
    const above = parent.item.id;
    inherited.set(item.id, [...(stated.get(above) ?? []), ...(inherited.get(above) ?? [])].slice(0, MOST_INHERITED));
  }
  const implied = (id: string): string[] => [
    ...(inherited.get(id) ?? []),
    ...(children.get(id) ?? []).map(({ item }) => item.id),
  ];
  const onOneCycle = cycleFinder(stated.keys(), (id) => [...edges(id), ...implied(id)]);
  for (const id of new Set([...inherited.keys(), ...children.keys()])) {
    const harmless = implied(id).filter((other) => !onOneCycle(id, other));
    stated.set(id, [...new Set([...(stated.get(id) ?? []), ...harmless])]);
  }
}
