import { groupBy } from './compare.ts';
import type { TestCase } from './test-case.ts';

export type Finder = (name: string) => TestCase[];

const FILE_PREFIX = /^\S+\.[cm]?[jt]sx?\s*(>|›|::?|-)?\s+/;

/** Finds tests by their name, with as much of the file and the suites before it as the agent chose to give. */
export function testFinder(cases: TestCase[]): Finder {
  const exactly = groupBy(cases, ({ id, name }) => [id, name]);
  let bySpelling: Map<string, TestCase[]> | undefined;
  const fitting = (name: string): TestCase[] => {
    bySpelling ??= groupBy(cases, spellings);
    const wanted = words(name);
    const found = wanted.flatMap((_, start) => {
      const before = wanted.slice(0, start);
      const namesakes = bySpelling?.get(wanted.slice(start).join(' ')) ?? [];
      return namesakes.filter((test) => isSubsequence(before, surroundings(test)));
    });
    return [...new Set(found)];
  };
  return (name) => {
    const found = exactly.get(name) ?? fitting(name);
    if (found.length > 0 || !FILE_PREFIX.test(name)) return found;
    // node:test does not say which file a test is in, so there a file before the name can only be passed over.
    return fitting(name.replace(FILE_PREFIX, '')).filter(({ file }) => file === null);
  };
}

/** As `testFinder`, but the name of a file or a suite stands for all of its tests. */
export function groupFinder(cases: TestCase[]): Finder {
  const find = testFinder(cases);
  const groups = groupBy(cases, ({ id, file, suites }) => {
    const parts = id.split(' > ');
    const beginnings = parts.slice(1).map((_, index) => parts.slice(0, index + 1).join(' > '));
    return [...(file ? [file] : []), ...suites, ...beginnings];
  });
  return (name) => {
    const found = find(name);
    return found.length > 0 ? found : (groups.get(name) ?? []);
  };
}

function surroundings({ id, name, file, suites }: TestCase): string[] {
  return words([file ?? id.slice(0, -name.length), ...suites].join(' '));
}

/** A parametrised test also goes by its name without the parameters. */
function spellings({ name }: TestCase): string[] {
  const bare = /^(\w+)(\[.*\]|\(.*)$/s.exec(name)?.[1];
  return [words(name).join(' '), ...(bare ? [bare] : [])];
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
