import type { TestCase } from './test-case.ts';

export type Finder = (name: string) => TestCase[];

const FILE_PREFIX = /^\S+\.[cm]?[jt]sx?\s*(>|›|::?|-)?\s+/;

/** Finds tests by their name, with as much of the file and the suites before it as the agent chose to give. */
export function testFinder(cases: TestCase[]): Finder {
  const byLastWord = new Map<string | undefined, TestCase[]>();
  for (const test of cases) {
    for (const last of new Set(spellings(test).map((spelling) => spelling.at(-1)))) {
      if (!byLastWord.get(last)?.push(test)) byLastWord.set(last, [test]);
    }
  }
  return (name) => {
    const candidates = byLastWord.get(words(name).at(-1)) ?? [];
    const exact = candidates.filter((test) => test.id === name || test.name === name);
    if (exact.length > 0) return exact;
    // node:test does not say which file a test is in, so there a file before the name can only be passed over.
    return candidates.filter(
      (test) => fits(words(name), test) || (!test.file && fits(words(name.replace(FILE_PREFIX, '')), test)),
    );
  };
}

/** As `testFinder`, but the name of a file or a suite stands for all of its tests. */
export function groupFinder(cases: TestCase[]): Finder {
  const find = testFinder(cases);
  return (name) => {
    const found = find(name);
    return found.length > 0
      ? found
      : cases.filter((test) => test.file === name || test.suites.includes(name) || test.id.startsWith(`${name} > `));
  };
}

function fits(wanted: string[], test: TestCase): boolean {
  const context = words([test.file ?? test.id.slice(0, -test.name.length), ...test.suites].join(' '));
  return spellings(test).some((name) => {
    const before = wanted.length - name.length;
    return (
      before >= 0 &&
      name.every((word, index) => word === wanted[before + index]) &&
      isSubsequence(wanted.slice(0, before), context)
    );
  });
}

/** A parametrised test also goes by its name without the parameters. */
function spellings({ name }: TestCase): string[][] {
  const bare = /^(\w+)(\[.*\]|\(.*)$/s.exec(name)?.[1];
  return bare ? [words(name), [bare]] : [words(name)];
}

function words(text: string): string[] {
  return text.split(/[\s>›:#/.]+/).filter(Boolean);
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let position = 0;
  return part.every((word) => {
    position = whole.indexOf(word, position) + 1;
    return position > 0;
  });
}
