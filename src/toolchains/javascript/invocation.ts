import type { Folder } from '../folder.ts';
import { splitEnvironment, unquote } from './script.ts';

export type RunnerName = 'node:test' | 'vitest' | 'jest' | 'mocha';

/** A command that starts a test runner, taken apart. Any coverage tool around it has been removed. */
export interface Invocation {
  runner: RunnerName;
  environment: string[];
  /** Up to and including the runner: `mocha`, `dotenv -- vitest`, `node --flag node_modules/.bin/jest`. */
  launcher: string[];
  args: string[];
}

export interface Flags {
  /** Flags whose value may be the next word. */
  withValue: RegExp;
  /** Flags that take every word up to the next flag. */
  withList?: RegExp;
  /** Flags that would fight ours: reporters, coverage, watching, stopping early. */
  dropped: RegExp;
}

const LAUNCHER = /^(?:node|tsx|c8|nyc|istanbul|dotenvx?|env-cmd|npx|pnpm|yarn|.*node_modules\/.*)$/;
const FOR_ANOTHER_PACKAGE = /^(?:-r|--recursive|--filter(?:=.*)?|-F|workspaces?)$/;
const RUNNER_WORDS: [RunnerName, RegExp][] = [
  ['vitest', /^(?:.*node_modules\/.*\/)?vitest(?:\.mjs)?$/],
  ['jest', /^(?:.*node_modules\/.*\/)?jest(?:\.js)?$|^\$\(yarn bin jest\)$|^(?:react-scripts|craco)$/],
  ['mocha', /^(?:.*node_modules\/.*\/)?(?:_|ts-)?mocha(?:\.js)?$/],
];

export function invocationOf(step: string[], folder: Folder): Invocation | null {
  const { environment, program } = splitEnvironment(step);
  // A pipe or a redirection only formats the output, and `|| true` would hide a failure.
  const end = program.findIndex((word) => /^(?:\||\d?>)/.test(word));
  const words = end < 0 ? program : program.slice(0, end);
  const reach = LAUNCHER.test(words[0] ?? '') ? words.length : 1;

  for (const [runner, pattern] of RUNNER_WORDS) {
    let at = words.slice(0, reach).findIndex((word) => pattern.test(word));
    if (at < 0) continue;
    const before = words.slice(0, at);
    const first = /^(?:c8|nyc|istanbul|npx|pnpm|yarn)$/.test(words[0] ?? '') ? startOfProgram(before) : 0;
    if (/^(?:pnpm|yarn)$/.test(words[0] ?? '') && before.some((word) => FOR_ANOTHER_PACKAGE.test(word))) return null;
    if (/^(?:react-scripts|craco)$/.test(words[at] ?? '') && words[++at] !== 'test') return null;
    const args = words.slice(at + 1).filter((word) => word !== '--');
    return { runner, environment, launcher: words.slice(first, at + 1), args };
  }

  const at = words.slice(0, reach).findIndex((word) => word === 'node' || word === 'tsx');
  const args = words.slice(at + 1);
  if (at < 0 || !(args.includes('--test') || args.some((word) => usesNodeTest(folder, unquote(word))))) return null;
  const first = /^(?:dotenvx?|env-cmd)$/.test(words[0] ?? '') ? 0 : at;
  return { runner: 'node:test', environment, launcher: words.slice(first, at + 1), args };
}

export function usesNodeTest(folder: Folder, path: string): boolean {
  return /\.[cm]?[jt]s$/.test(path) && /['"]node:test['"]/.test(folder.read(path));
}

/** Tells the options to keep from the files and globs that a selection replaces. */
export function splitArguments(args: string[], flags: Flags): { options: string[]; targets: string[] } {
  const options: string[] = [];
  const targets: string[] = [];
  let awaitingValue: string | null = null;
  for (const word of args) {
    const flag: string | null = word.startsWith('-') ? (word.split('=')[0] ?? word) : awaitingValue;
    if (flag === null) targets.push(word);
    else if (!flags.dropped.test(flag)) options.push(word);
    const takesNext: boolean =
      flag !== null && (flags.withList?.test(flag) || (word === flag && flags.withValue.test(flag)));
    awaitingValue = takesNext ? flag : null;
  }
  return { options, targets };
}

/** Past a wrapper and its flags: at the `node` that it starts, or else at the runner. */
function startOfProgram(beforeRunner: string[]): number {
  const at = beforeRunner.findIndex((word) => word === 'node' || word === 'tsx');
  return at < 0 ? beforeRunner.length : at;
}
