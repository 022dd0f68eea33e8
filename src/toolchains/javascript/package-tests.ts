import { inSequence, words } from '../shell.ts';
import { type Invocation, invocationOf, type RunnerName, usesNodeTest } from './invocation.ts';
import type { PackageManager } from './package-manager.ts';
import { launch, type Package, RUNNERS, type RunnerCommands } from './runners.ts';
import { type Step, splitEnvironment, stepsOf, unquote } from './script.ts';

export interface PackageTests extends Pick<RunnerCommands, 'command' | 'lcov' | 'missing'> {
  runner: RunnerName;
  /** Wants the test files after it. Absent where the tests that run are compiled copies. */
  select?: string;
  also: string[];
}

const CHECKER =
  /^(?:xo|eslint|oxlint|tslint|jshint|standard|semistandard|ts-standard|biome|prettier|oxfmt|dprint|stylelint|tsd|tstyche|flow|knip|publint|attw|size-limit|cspell|markdownlint.*)$/;
const CHECKER_SCRIPT = /lint|format|type-?check|(?:^|:)types?(?:script)?$/;
const NOT_A_CHECK = /^(?:echo|exit|true|c8|nyc|istanbul|codecov|coveralls|cat|open|rm|rimraf)$/;
const BUILD_OUTPUT = /^(?:\.\/)?(?:dist|build|out|\.?tmp|\.?test-(?:dist|build))\b/;

/** The package's test script, rebuilt to write reports. Null where it starts no runner that we know. */
export function scriptedTests(pkg: Package, scripts: Record<string, string>): PackageTests | null {
  const steps = stepsOf('test', scripts);
  const invocations = steps.map((step) => invocationOf(step.words, pkg.folder));
  const at = invocations.findIndex(Boolean);
  const invocation = invocations[at];
  return invocation ? assemble(invocation, pkg, steps.slice(0, at), steps.slice(at + 1)) : null;
}

/** For a package whose test script does not tell: by its dependencies, or by what its test files import. */
export function guessedTests(pkg: Package): PackageTests | null {
  const installed = (['vitest', 'jest', 'mocha'] as const).find((name) => pkg.dependencies.includes(name));
  if (installed) return assemble({ runner: installed, environment: [], launcher: [installed], args: [] }, pkg, [], []);
  if (!pkg.folder.files(3).some((path) => /test/.test(path) && usesNodeTest(pkg.folder, path))) return null;
  return assemble({ runner: 'node:test', environment: [], launcher: ['node'], args: [] }, pkg, [], []);
}

/** Sorts the steps before the tests into those that the tests need (a build) and those that only check (a linter). */
export function sortSteps(steps: Step[], manager: PackageManager): { needed: string[]; checks: string[] } {
  const kept = steps.filter((step) => !/^(?:echo|exit|true)$/.test(programOf(step)[0] ?? 'true'));
  return {
    needed: kept.filter((step) => !isCheck(step)).map((step) => lineOf(step, manager)),
    // A fixer would rewrite the code being measured.
    checks: kept
      .filter((step) => isCheck(step) && !step.words.some((word) => /^--(?:fix|write)$/.test(word)))
      .map((step) => lineOf(step, manager)),
  };
}

function assemble(invocation: Invocation, pkg: Package, before: Step[], after: Step[]): PackageTests {
  const { command, select, targets, lcov, missing } = RUNNERS[invocation.runner](invocation, pkg);
  const { needed, checks } = sortSteps(before, pkg.manager);
  const later = after.filter(
    (step) => invocationOf(step.words, pkg.folder) || !NOT_A_CHECK.test(programOf(step)[0] ?? ''),
  );
  const { needed: laterSteps, checks: laterChecks } = sortSteps(later, pkg.manager);
  const runsCopies = needed.length > 0 && targets.some((target) => BUILD_OUTPUT.test(unquote(target)));
  return {
    runner: invocation.runner,
    command: inSequence(...needed, command),
    ...(!runsCopies && { select: inSequence(...needed, select) }),
    // node:test would measure the compiled copies, and every changed source line would look uncovered.
    ...(lcov && !(runsCopies && invocation.runner === 'node:test') && { lcov }),
    also: [...checks, ...laterChecks, ...laterSteps.map((line) => inSequence(...needed, line))],
    missing,
  };
}

function isCheck(step: Step): boolean {
  const program = programOf(step);
  return CHECKER.test(program[0] ?? '') || program.includes('--noEmit') || CHECKER_SCRIPT.test(step.script ?? '');
}

function programOf(step: Step): string[] {
  return splitEnvironment(step.words).program;
}

function lineOf(step: Step, manager: PackageManager): string {
  if (step.script && /^[\w:.-]+$/.test(step.script)) return `${manager.name} run ${step.script}`;
  const { environment, program } = splitEnvironment(step.words);
  return words(...environment, launch(program, manager));
}
