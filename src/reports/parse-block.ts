import { type Document, isScalar, Lexer, Parser, parseDocument, visit, type YAMLMap } from 'yaml';
import { clip } from '../core/phrases.ts';
import { errorMessage } from '../system/errors.ts';

const LONGEST_BLOCK = 200_000;
const DEEPEST_BLOCK = 50;
const MOST_ALIASES = 100;
const KEYS = [
  'verdict',
  'reason',
  'confidence',
  'criteria',
  'subtasks',
  'guards',
  'questions',
  'findings',
  'tests',
  'manual',
  'changedTests',
];

/** The object that a verdict block holds, as JSON or YAML. */
export function parseBlock(body: string): { block: Record<string, unknown> } | { error: string } {
  if (body.length > LONGEST_BLOCK) return { error: `The verdict block is over ${LONGEST_BLOCK} characters.` };
  // JSON may be indented with tabs, and YAML may not.
  const source = body.replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '  '));
  if (isTooDeep(source)) return { error: `The verdict block nests deeper than ${DEEPEST_BLOCK}.` };
  let value: unknown;
  try {
    value = parseStrictly(source);
  } catch (error) {
    return { error: `The verdict block is not valid JSON: ${clip(errorMessage(error), 200)}.` };
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    return { error: 'The verdict block must hold one JSON object.' };
  }
  const entries = Object.entries(value).map(([key, entry]) => [spell(key), entry] as const);
  const twice = KEYS.find((known) => entries.filter(([key]) => key === known).length > 1);
  return twice ? { error: `The verdict block has the key "${twice}" twice.` } : { block: Object.fromEntries(entries) };
}

/** Asked before the document is built, which recurses. */
function isTooDeep(source: string): boolean {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > DEEPEST_BLOCK) return true;
  }
  return false;
}

function parseStrictly(source: string): unknown {
  // The library's own error excerpts, search for equal keys and tags such as `!!omap` take quadratic time.
  // At the log level `silent` it would drop a second document without a word.
  const document = withoutStackTraces(() =>
    parseDocument(source, {
      logLevel: 'error',
      prettyErrors: false,
      uniqueKeys: false,
      schema: 'core',
      resolveKnownTags: false,
    }),
  );
  const [error] = document.errors;
  if (error?.code === 'MULTIPLE_DOCS') throw new Error('it holds more than one document');
  if (error) throw new Error(`${error.message} at line ${source.slice(0, error.pos[0]).split('\n').length}`);
  checkNodes(document);
  return document.toJS();
}

/** The library makes an error of every stray character, and a trace for each would take seconds. */
function withoutStackTraces<Result>(work: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function checkNodes(document: Document): void {
  let aliases = 0;
  visit(document, {
    Map: (_, map) => checkKeys(map),
    Alias: () => {
      if (++aliases > MOST_ALIASES) throw new Error(`it has over ${MOST_ALIASES} aliases`);
    },
  });
}

function checkKeys({ items }: YAMLMap): void {
  const seen = new Set<string>();
  for (const { key } of items) {
    if (!isScalar(key)) throw new Error('a key is not text');
    const name = String(key.value);
    // YAML reads a comment as the start of the next key, which would then be ignored, findings and all.
    if (key.type === 'PLAIN' && /^\/[/*]/.test(name)) throw new Error('it holds a comment');
    if (seen.has(name)) throw new Error(`it has the key "${name}" twice`);
    seen.add(name);
  }
}

/** `Findings` or `changed_tests` must not be ignored as an unknown key. */
function spell(key: string): string {
  const letters = key.toLowerCase().replace(/[\s_-]/g, '');
  return KEYS.find((known) => known.toLowerCase() === letters) ?? key;
}
