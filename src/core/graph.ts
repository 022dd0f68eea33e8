export type Edges<Node> = (node: Node) => Node[];

/**
 * Numbers the nodes so that each comes after all that it points at, in linear time and at any depth.
 * Only an edge that closes a cycle points at a number that is not lower.
 */
export function ranks<Node>(nodes: Iterable<Node>, edges: Edges<Node>): Map<Node, number> {
  const ranked = new Map<Node, number>();
  const seen = new Set<Node>();
  for (const node of nodes) walk(node, edges, seen, (left) => ranked.set(left, ranked.size));
  return ranked;
}

export function pointsForward<Node>(ranked: Map<Node, number>, from: Node, to: Node): boolean {
  return (ranked.get(to) ?? -1) >= (ranked.get(from) ?? 0);
}

/** Gives a test of whether two nodes lie on one cycle (Kosaraju's algorithm). */
export function cycleFinder<Node>(nodes: Iterable<Node>, edges: Edges<Node>): (one: Node, other: Node) => boolean {
  const order = [...ranks(nodes, edges).keys()];
  const incoming = new Map(order.map((node): [Node, Node[]] => [node, []]));
  for (const node of order) for (const target of edges(node)) incoming.get(target)?.push(node);
  const backwards: Edges<Node> = (node) => incoming.get(node) ?? [];
  const leaders = new Map<Node, Node>();
  const seen = new Set<Node>();
  for (const leader of order.reverse()) walk(leader, backwards, seen, (member) => leaders.set(member, leader));
  return (one, other) => leaders.get(one) === leaders.get(other);
}

/** Depth first, with a stack of its own: a chain of tasks can be longer than the call stack. */
function walk<Node>(start: Node, edges: Edges<Node>, seen: Set<Node>, leave: (node: Node) => void): void {
  const path: { node: Node; targets: Node[]; next: number }[] = [];
  const enter = (node: Node): void => {
    if (seen.has(node)) return;
    seen.add(node);
    path.push({ node, targets: edges(node), next: 0 });
  };
  enter(start);
  for (let step = path.at(-1); step; step = path.at(-1)) {
    const target = step.targets[step.next++];
    if (target !== undefined) enter(target);
    else {
      path.pop();
      leave(step.node);
    }
  }
}
