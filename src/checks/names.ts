import { groupBy } from '../core/groups.ts';
import type { TestCase } from './test-case.ts';

export type Finder = (name: string) => TestCase[];

const FILE_PREFIX = /^\S+\.([cm]?[jt]sx?|go)(\s*(>|›|::?|-)?\s+|::?)/;
const GO_SUBTEST = /^(Test|Fuzz)\w*\//;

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
    // node:test and Go do not say which file a test is in, so there a file before the name can only be passed over.
    return fitting(name.replace(FILE_PREFIX, '')).filter(({ file }) => file === null);
  };
}

/** As `testFinder`, but the name of a file, a suite or a Go test with subtests stands for all of its tests. */
export function groupFinder(cases: TestCase[]): Finder {
  const find = testFinder(cases);
  const groups = groupBy(cases, ({ id, file, suites }) => {
    const parts = id.split(' > ');
    const beginnings = parts.slice(1).map((_, index) => parts.slice(0, index + 1).join(' > '));
    const classes = suites.flatMap((suite) => /^[\w.]+\.([A-Z]\w*)$/.exec(suite)?.[1] ?? []);
    return [...(file ? [file] : []), ...suites, ...classes, ...beginnings];
  });
  const subtests = groupBy(cases, ({ id, name }) => {
    const parents = GO_SUBTEST.test(name) ? [...name.matchAll(/\//g)] : [];
    return parents.map(({ index }) => id.slice(0, index - name.length));
  });
  return (name) => {
    const found = find(name);
    if (found.length === 0) return groups.get(name) ?? groups.get(name.replaceAll('::', ' > ')) ?? [];
    return [...new Set([...found, ...found.flatMap(({ id }) => subtests.get(id) ?? [])])];
  };
}

function surroundings({ id, name, file, suites }: TestCase): string[] {
  return words([file ?? id.slice(0, -name.length), ...suites].join(' '));
}

/** A parametrised test also goes by its name without the parameters, and a Go subtest by the name in its source. */
function spellings({ name }: TestCase): string[] {
  const bare = /^(\w+)(\[.*\]|\(.*)$/s.exec(name)?.[1];
  const spaced = GO_SUBTEST.test(name) ? [name.replace(/(?<=\/.*)_/g, ' ')] : [];
  return [name, ...spaced, ...(bare ? [bare] : [])].map((spelling) => words(spelling).join(' '));
}

function words(text: string): string[] {
  return text
    .replace(/(?<=\w)\(\)$/, '')
    .split(/[\s>›:#/.]+|(?<=\w)\$(?=[A-Z])/)
    .filter(Boolean);
}

function isSubsequence(part: string[], whole: string[]): boolean {
  let position = 0;
  return part.every((word) => {
    position = whole.indexOf(word, position) + 1;
    return position > 0;
  });
}
