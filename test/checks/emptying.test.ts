import { runInNewContext } from 'node:vm';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { emptyNewFunctions } from '../../src/checks/emptying/empty-functions.ts';

/** Loads the emptied module as `m`, and evaluates `expression`. */
async function evaluate(after: string, expression: string, before: string | null = null, path = 'a.js') {
  const emptied = await emptyNewFunctions(path, before, after);
  if (emptied === null) throw new Error('Nothing was emptied');
  const { code } = transformSync(emptied, { loader: path.includes('ts') ? 'tsx' : 'jsx', format: 'cjs' });
  const module = { exports: {} };
  runInNewContext(code, { module, exports: module.exports, require: {} });
  return runInNewContext(expression, { m: module.exports });
}

const python = (after: string, before: string | null = null) => emptyNewFunctions('a.py', before, after);

describe.each(['a.js', 'a.ts'])('%s', (path) => {
  it.each([
    ['export function f() { return 1; }', 'm.f()'],
    ['export const f = () => ({ a: 1 });', 'm.f()'],
    ['export default function () { return 1; }', 'm.default()'],
    ['export default () => 1;', 'm.default()'],
    ['exports.f = function () { return 1; };', 'm.f()'],
    ['module.exports = function () { return 1; };', 'm()'],
    ["module.exports = { f() { return 1; }, 'g': () => 2 };", 'm.f() ?? m.g()'],
    ['export class A { f() { return 1; } get g() { return 2; } }', 'new m.A().f() ?? new m.A().g'],
    ['export class A { f = () => 1; static g() { return 2; } }', 'new m.A().f() ?? m.A.g()'],
    ['const memoize = (f) => f; export const f = memoize(() => 1);', 'm.f()'],
    ['export async function f() { return 1; }', 'm.f().then((value) => value)'],
    ['export function f() { return new Promise((resolve) => resolve(1)); }', 'm.f().then((value) => value)'],
    ['export function* f() { yield 1; }', '[...m.f()][0]'],
    ['export class A { [Symbol.iterator]() { return [1].values(); } }', '[...new m.A()][0]'],
    ['\ufeff// é😀\r\nexport const ü = "😀", f = () => "日本";\r\n', 'm.f()'],
    ['exports.f = f; function f() { return 1; } if (require.main === module) f().x;', 'm.f()'],
    ['new Map().get(1); export class A { get() { return 1; } }', 'new m.A().get()'],
  ])('empties %s', async (source, call) => {
    expect(await evaluate(source, call, null, path)).toBeUndefined();
  });

  it.each([
    ['function make() { return { n: one() }; } function one() { return 1; } export const { n } = make();', 'm.n'],
    ['const one = () => 1; export const [n] = [0].map(one);', 'm.n'],
    ['const one = () => 1; export const n = (() => one())();', 'm.n'],
    ['export class A { static one() { return 1; } static n = this.one(); }', 'm.A.n'],
    ['class A { self() { return this; } get one() { return 1; } } export const n = new A().self().one;', 'm.n'],
    ['class A {} export class B extends A { constructor() { super(); this.n = 1; } }', 'new m.B().n'],
    ['export class A { constructor() { this.n = this.list().length; } list() { return [0]; } }', 'new m.A().n'],
    ['export function A() { this.n = 1; }', 'new m.A().n'],
  ])('keeps what loading or building needs in %s', async (source, read) => {
    const result = await evaluate(`${source} export const f = () => 2;`, `[${read}, m.f()]`, null, path);
    expect(result).toEqual([1, undefined]);
  });

  it('empties a check that a constructor only runs', async () => {
    const source = 'export class A { constructor() { this.check(); this.n = 1; } check() { throw new Error(); } }';
    expect(await evaluate(source, 'new m.A().n', null, path)).toBe(1);
  });

  it('keeps old functions, changed or not, and tells classes apart', async () => {
    const before = 'export class A { f() { return 0; } } export class B {}';
    const after = 'export class A { f() { return 1; } static f() { return 2; } } export class B { f() { return 3; } }';
    const results = await evaluate(after, '[new m.A().f(), m.A.f(), new m.B().f()]', before, path);
    expect(results).toEqual([1, undefined, undefined]);
  });

  it('empties a new function inside an old one, but not a callback', async () => {
    const after = 'export function f() { const g = () => 1; return [g(), ...[1].map((n) => n + 1)]; }';
    expect(await evaluate(after, 'm.f()', 'export function f() {}', path)).toEqual([undefined, 2]);
  });

  it.each([
    ['function f() { return 1; }', 'export const f = () => 2;'],
    ['exports.f = () => 1;', 'module.exports = { f() { return 2; } };'],
    ['export default () => 1;', 'export default function f() { return 2; }'],
    ['', 'export function f() { /* later */ }'],
    ['', 'function f() { return (1; }'],
    ['', 'function f() { return 1;'],
    ['function f( {', 'function f() { return 1; }'],
  ])('has nothing to do between %j and %j', async (before, after) => {
    expect(await emptyNewFunctions(path, before, after)).toBeNull();
  });
});

describe('TypeScript', () => {
  it('empties the implementation of overloads, and keeps its body for the type checker', async () => {
    const source = 'export function f(a: string): string;\nexport function f(a: unknown): unknown { return a; }';
    expect(await evaluate(source, 'm.f("a")', null, 'a.mts')).toBeUndefined();
    expect(await emptyNewFunctions('a.mts', null, source)).toContain('return undefined as never; return a; }');
  });

  it('keeps a decorator', async () => {
    const source = 'const tag = () => (c: any) => c;\n@tag() class A { f() { return 1; } }';
    expect(await emptyNewFunctions('a.ts', null, source)).toMatch(/^const tag = \(\) => \(c: any\) => c;\n.*as never/);
  });

  it.each(['a.jsx', 'a.tsx'])('reads JSX in %s', async (path) => {
    expect(await evaluate('export const A = () => <p>hi</p>;', 'm.A()', null, path)).toBeUndefined();
  });
});

describe('Python', () => {
  it.each([
    ['def f(a):\n    """Doc."""\n    b = a\n    return b\n', 'def f(a):\n    """Doc."""\n    return None\n'],
    ['\ufeff# é😀\r\nasync def f():\r\n\treturn "日本"\r\n', '\ufeff# é😀\r\nasync def f():\r\n\treturn None\r\n'],
    ['def f(): return 1\n', 'def f(): return None\n'],
    ['f = lambda a: a\nd = {"g": lambda: 1}\n', 'f = lambda a: None\nd = {"g": lambda: None}\n'],
    ['def f():\n    yield 1\n', 'def f():\n    return; yield\n'],
    ['@contextmanager\ndef f():\n    yield 1\n', '@contextmanager\ndef f():\n    yield\n'],
    ['class A:\n  def __len__(self):\n    return 3\n', 'class A:\n  def __len__(self):\n    return 0\n'],
    ['def f(): return 1\nif __name__ == "__main__": f()\n', 'def f(): return None\nif __name__ == "__main__": f()\n'],
  ])('empties %j', async (source, expected) => {
    expect(await python(source)).toBe(expected);
  });

  it.each([
    'class A:\n  def __init__(self):\n    self.n = 1\n',
    'def one(): return 1\nclass A:\n  n = one()\n',
    'class A:\n  def one(): return 1\n  n = one()\n',
    'class A:\n  def one(self): return 1\nclass B(A): pass\nN = B().one()\n',
    'def one(): return 1\ndef g(n=one()): pass\n',
    'def add(x): return x\ndef tag(a):\n  def inner(x): return add(x)\n  return inner\n@tag(1)\nclass A: pass\n',
    'def logged(fn):\n  def inner(): return fn()\n  return inner\n',
    'def rank(a): return a\nORDER = sorted([2, 1], key=rank)\n',
  ])('keeps %j', async (source) => {
    expect(await python(`${source}def f(): return 2\n`)).toBe(`${source}def f(): return None\n`);
  });

  it('tells old from new by class, accessor and nesting, and not by overload', async () => {
    const before = 'class A:\n  @property\n  def n(self): return 0\ndef f(a): return 0\n';
    const after = (body: string): string =>
      [
        'class A:\n  @property\n  def n(self): return 1',
        `  @n.setter\n  def n(self, v): ${body}`,
        `class B:\n  def n(self): ${body}`,
        '@overload\ndef f(a: int): ...',
        `def f(a):\n  def g(): ${body}\n  return g()\n`,
      ].join('\n');
    expect(await python(after('print(1)'), before)).toBe(after('return None'));
  });

  it('gives up on a syntax error', async () => {
    expect(await python('def f(:\n  return 1\n')).toBeNull();
  });
});

it('gives up on other languages', async () => {
  expect(await emptyNewFunctions('a.go', null, 'function f() { return 1; }')).toBeNull();
});

it('empties exactly the new functions, in whatever form and order they are written', () => {
  const forms = [
    (name: string, value: string) => `function ${name}() { return ${value}; } exports.${name} = ${name};`,
    (name: string, value: string) => `const ${name} = () => ${value}; exports.${name} = ${name};`,
    (name: string, value: string) => `module.exports.${name} = function () { return ${value}; };`,
  ];
  const form = fc.constantFrom(...forms);
  const entry = fc.record({ old: fc.option(form), form, value: fc.string({ unit: 'grapheme', maxLength: 5 }) });
  return fc.assert(
    fc.asyncProperty(fc.array(entry, { maxLength: 6 }), fc.constantFrom('a.cjs', 'a.cts'), async (entries, path) => {
      const all = [...entries, { old: null, form: forms[0], value: 'new' }];
      const before = all.map(({ old }, index) => old?.(`f${index}`, '0') ?? '').reverse();
      const after = all.map(({ form, value }, index) => form?.(`f${index}`, JSON.stringify(value)));
      const results = await evaluate(after.join('\r\n'), 'Object.values(m).map((f) => f())', before.join('\n'), path);
      expect(results).toEqual(all.map(({ old, value }) => (old ? value : undefined)));
    }),
    { seed: 7, numRuns: 60 },
  );
});
