import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Launch, RunnerSettings } from './runner.ts';
import { simpleCommands } from './simple-commands.ts';

/** For the CLIs that cannot tell by themselves which commands only read. Each must also refuse `WRITING_FLAG`. */
export const READING_COMMANDS = [
  ...['diff', 'log', 'show', 'status', 'blame', 'ls-files', 'rev-parse'].map((verb) => `git ${verb}`),
  ...['cd', 'pwd', 'ls', 'head', 'tail', 'wc', 'grep'],
];
/** With it, `git diff`, `log` and `show` write a file. */
export const WRITING_FLAG = '--output';

/** No CLI has a tool that moves or removes a file, and git keeps these inside the worktree. */
const FILE_COMMANDS = ['git mv', 'git rm', 'git clean', 'git restore'];
const TESTS_BY_MANIFEST: Record<string, string[]> = {
  'package.json': ['npm test', 'npm run test', 'pnpm test', 'yarn test'],
  'go.mod': ['go test'],
  'Cargo.toml': ['cargo test'],
  'pom.xml': ['mvn test'],
};
const VARIABLES = /^(?:\w+=(?:'[^']*'|"[^"]*"|\$\([^()]*\)|[^\s'"(])*\s+)+/;
const REDIRECTIONS = /(?:\s+[\d&]?(?:>>?|<)&?\s*[^\s'"]+)+$/;
const UP_TO_TEST_RUNNER = /^(?:\S+ )*?(?:node --test|(?:\S*\/)?(?:vitest|jest|mocha|pytest))(?= |$)/;

/** What a run may start beyond reading, each with any further arguments. */
export function writingCommands(launch: Launch, settings: RunnerSettings): string[] {
  if (!launch.writes) return [];
  const lines = [...launch.commands, ...(settings.allow ?? [])];
  // Some CLIs match a command with its variables and redirections, and some without.
  const parts = lines
    .flatMap(simpleCommands)
    .flatMap((part) => [part, part.replace(REDIRECTIONS, '')])
    .flatMap((part) => [part, part.replace(VARIABLES, '')]);
  // The board's test command carries reporter flags that an agent leaves out when it runs one test.
  const plain = parts.flatMap((part) => part.match(UP_TO_TEST_RUNNER) ?? []);
  const usual = Object.entries(TESTS_BY_MANIFEST).flatMap(([manifest, commands]) =>
    existsSync(join(launch.cwd, manifest)) ? commands : [],
  );
  return [...new Set([...lines, ...parts, ...plain, ...usual, ...FILE_COMMANDS])];
}
