import picomatch from 'picomatch';

/** One command of a package script. Its words are as written, quotes and all. */
export interface Step {
  words: string[];
  /** The script that this step is all of, where there is one. */
  script?: string;
}

const TOKEN = /&&|\|\||\d?>&\d|[;|&\n]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\$\([^)]*\)|`[^`]*`|\\.|[^\s&;|])+/g;
const CALL = /^(?:(?:npm|pnpm|yarn)(?: run(?:-script)?)?|node --run) (\S+)(?: --)?(?: (.*))?$/;
const QUIET_FLAG = /^(?:-s|--silent|--if-present)$/;
const OTHER_PACKAGES_FLAG = /^(?:-ws?|--workspaces?|-r|--recursive|--filter|--prefix)(?:=|$)/;

/** The commands that running a script comes to, with its `pre` script and the scripts that it calls written out. */
export function stepsOf(name: string, scripts: Record<string, string>, callers: string[] = []): Step[] {
  if (!Object.hasOwn(scripts, name) || callers.includes(name)) return [];
  const inside = [...callers, name];
  const commands = splitCommands(scripts[name] ?? '');
  const steps = commands.flatMap(
    (words) => calledSteps(words, scripts, inside) ?? [{ words, ...(commands.length === 1 && { script: name }) }],
  );
  return [...stepsOf(`pre${name}`, scripts, inside), ...steps];
}

function isAssignment(word: string): boolean {
  return /^[A-Za-z_]\w*=/.test(word);
}

export function unquote(word: string): string {
  return word.replace(/^(['"])(.*)\1$/s, '$2');
}

/** Splits off the `NAME=value` words that open a command, with or without cross-env. */
export function splitEnvironment(words: string[]): { environment: string[]; program: string[] } {
  const start = words.findIndex((word) => !isAssignment(word) && word !== 'cross-env' && word !== 'env');
  const end = start < 0 ? words.length : start;
  return { environment: words.slice(0, end).filter(isAssignment), program: words.slice(end) };
}

function splitCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const token of line.match(TOKEN) ?? []) {
    if (/^(?:&&|[;&\n])$/.test(token)) commands.push([]);
    else commands.at(-1)?.push(token);
  }
  return commands.filter((words) => words.length > 0);
}

function calledSteps(words: string[], scripts: Record<string, string>, callers: string[]): Step[] | null {
  const { environment, program } = splitEnvironment(words);
  const call = withoutCoverageTool(program).filter((word) => !QUIET_FLAG.test(word));
  if (/^(?:run-[sp]|npm-run-all2?)$/.test(call[0] ?? '')) {
    const patterns = call.slice(1).filter((word) => !word.startsWith('-'));
    const names = patterns.flatMap((pattern) => Object.keys(scripts).filter(matchesScript(unquote(pattern))));
    return names.flatMap((name) => stepsOf(name, scripts, callers));
  }
  const [, name, rest = ''] = CALL.exec(call.join(' ')) ?? [];
  const ownFlags = call.includes('--') ? call.slice(0, call.indexOf('--')) : call;
  if (!name || !Object.hasOwn(scripts, name) || ownFlags.some((word) => OTHER_PACKAGES_FLAG.test(word))) return null;
  // A build starts no runner, and a call follows later edits of it where a copy would not.
  if (/^(?:build|compile)\b/.test(name)) return null;

  const steps = stepsOf(name, scripts, callers);
  if (environment.length === 0 && rest === '') return steps;
  return steps.map((step, index) => ({
    words: [...environment, ...step.words, ...(index === steps.length - 1 ? (rest.match(TOKEN) ?? []) : [])],
  }));
}

/** In `nyc npm run unit` it is the called script that names the runner. */
function withoutCoverageTool(program: string[]): string[] {
  const start = program.findIndex((word) => /^(?:npm|pnpm|yarn)$/.test(word));
  return /^(?:c8|nyc)$/.test(program[0] ?? '') && start > 0 ? program.slice(start) : program;
}

/** npm-run-all's patterns are globs with `:` for a separator. */
function matchesScript(pattern: string): (name: string) => boolean {
  const matches = picomatch(pattern.replaceAll(':', '/') || '/');
  return (name) => matches(name.replaceAll(':', '/'));
}
