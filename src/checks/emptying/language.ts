import type { SgNode } from '@ast-grep/napi';

/** What emptying needs to know about one language. */
export interface Language {
  parse(source: string): SgNode;
  /** Every function with a body, in source order. */
  definitions(root: SgNode): Definition[];
  uses(root: SgNode): Use[];
  /** How to make the function return nothing; null where it already does. */
  empty(definition: Definition): Edit | null;
}

export interface Definition {
  node: SgNode;
  /** What it is known by. None for a callback, which belongs to the code around it. */
  names: string[];
  /** The classes, objects and functions around it, outermost first. */
  owners: string[];
  /** Empty unless it is a member. Tells apart members that share a name, such as a getter and its setter. */
  variant: string;
  /** `inline` runs where it stands; `hook` is run by the language, or by other modules while they load. */
  role: 'function' | 'getter' | 'constructor' | 'inline' | 'hook';
}

export interface Use {
  node: SgNode;
  name: string;
  /** For `a.b.name`, the `a`; `this` stands for the current object in every language. */
  receiver: string | null;
  /** `stored` is a call that works just as well when it returns nothing. */
  how: 'call' | 'stored' | 'read' | 'decorator';
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}
