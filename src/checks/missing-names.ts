import { newFunctions } from './emptying/empty-functions.ts';
import type { TestCase } from './test-case.ts';

/** A changed file that is not a test. `before` is null for a new one. */
export interface Source {
  path: string;
  before: string | null;
  after: string;
}

type Judge = (test: TestCase, message: string) => boolean;

const SAYS_MISSING =
  /is not (a function|a constructor|defined)|Cannot find (module|package)|MODULE_NOT_FOUND|provide an export|Failed to (resolve|load)|No ".*" export|property is not defined|does not exist|ImportError|ModuleNotFoundError|No module named|cannot import name|NameError|(module|type object) '[^']*' has no attribute|'(?!NoneType)[A-Z]\w*' object has no attribute|NoSuchMethodError|ClassNotFoundException|['"]undefined['"].{0,60}['"]function['"]|['"]function['"].{0,60}['"]undefined['"]/s;
/** These also fit a true bug in old code. */
const MAY_MEAN_MISSING =
  /Cannot (read propert|destructure).*undefined|to ?be ?(defined|truthy|(a |an )?(type|instance))|to have property|hasattr\(|callable\(|falsy value|actual: undefined,\s+expected: (true|undefined)/i;
const SAYS_ASSERTED = /assert|expect|[!=]=/i;
const EXPORTED_VALUE = /^(?:export (?:const|let|class|enum) |(?:module\.)?exports\.|class |(?=[A-Z_]+ =))([\w$]+)/gm;
const NEXT_TEST = /\n\s*(?:(?:await )?(?:t\.)?(?:test|it|describe|suite)[.(]|(?:async )?def test|class |@)/;
const NOT_THE_PROJECTS = /^\s*(?:\/\/|#).*$|\b(?:JSON|Object|Array|Math|Promise|Date|assert|path|fs|os)\.\w+/gm;

/**
 * Tells whether a test failed on the base only for want of a module or a name. What the runner says is not enough:
 * `assert.ok(lib.f, 'anything')` fails in the words of its author. So the test's own text is read too.
 */
export async function missingNameJudge(sources: Source[], testTexts: string[]): Promise<Judge> {
  const added = [];
  for (const { path, before, after } of sources) added.push(await newFunctions(path, before, after));
  const functions = added.flat().flatMap(({ names, role }) => (role === 'constructor' ? [] : names));
  const oldWords = new Set(sources.flatMap(({ before }) => wordsOf(before ?? '')));
  const surelyNew = new Set(functions.filter((name) => !oldWords.has(name)));
  const perhapsNew = new Set([...functions, ...added.flat().flatMap(({ owners }) => owners), ...newValues(sources)]);
  const newFiles = sources
    .filter(({ before }) => before === null)
    .map(({ path }) => path.slice(path.lastIndexOf('/') + 1));

  return (test, message) => {
    if (SAYS_MISSING.test(message)) return !isThrownByOldCode(message, sources);
    const body = bodyOf(test, testTexts);
    const used = wordsOf((body ?? testTexts.join('\n')).replace(NOT_THE_PROJECTS, ''));
    if (body !== null && (used.some((word) => surelyNew.has(word)) || newFiles.some((name) => body.includes(name))))
      return true;
    // Neither the test nor its runner says why it failed.
    if (body === null && surelyNew.size > 0 && !SAYS_ASSERTED.test(message)) return true;
    return MAY_MEAN_MISSING.test(message) && used.some((word) => perhapsNew.has(word));
  };
}

/** The text from a test's name to the next test. Null where no file spells the name out. */
export function bodyOf({ name }: TestCase, testTexts: string[]): string | null {
  const openings = [
    `'${name}'`,
    `"${name}"`,
    `\`${name}\``,
    `def ${name.replace(/\[.*/s, '')}(`,
    `func ${name.split('/')[0]}(`,
  ];
  const bodies = testTexts.flatMap((text) =>
    openings.flatMap((opening) => text.split(opening).slice(1)).map((rest) => rest.split(NEXT_TEST, 1)[0]),
  );
  return bodies.length > 0 ? bodies.join('\n') : null;
}

/** `items.map is not a function`, raised inside the code that the change mends, is the bug itself. */
function isThrownByOldCode(message: string, sources: Source[]): boolean {
  const place = /([^\s(]+\.[cm]?[jt]sx?):\d+:\d+/.exec(message)?.[1];
  return sources.some(({ path, before }) => before !== null && `/${place}`.endsWith(`/${path}`));
}

function newValues(sources: Source[]): string[] {
  const exported = (text: string): string[] => [...text.matchAll(EXPORTED_VALUE)].map(([, name = '']) => name);
  return sources.flatMap(({ before, after }) => {
    const old = new Set(exported(before ?? ''));
    return exported(after).filter((name) => !old.has(name));
  });
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{ID_Continue}$]+/gu) ?? [];
}
