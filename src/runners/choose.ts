import { UnknownWord } from '../system/errors.ts';
import { claudeRunner } from './claude.ts';
import { codexRunner } from './codex.ts';
import { commandRunner } from './command.ts';
import { geminiRunner } from './gemini.ts';
import { opencodeRunner } from './opencode.ts';
import type { Runner, RunnerSettings } from './runner.ts';

const BUILT_IN = new Map<string, (settings: RunnerSettings) => Runner>([
  ['claude', claudeRunner],
  ['codex', codexRunner],
  ['gemini', geminiRunner],
  ['opencode', opencodeRunner],
]);

export function chooseRunner(name: string, settings: Record<string, RunnerSettings> | undefined): Runner {
  const configured = new Map(Object.entries(settings ?? {}));
  const own = configured.get(name) ?? {};
  const builtIn = BUILT_IN.get(name);
  if (builtIn) return builtIn(own);
  if (own.command) return commandRunner(name, own);
  const names = runnerNames(settings);
  throw new UnknownWord(
    `There is no runner named "${name}".`,
    `Use one of ${names.join(', ')}, or set runners.${name}.command in constellation.json.`,
    name,
    names,
  );
}

export function runnerNames(settings: Record<string, RunnerSettings> = {}): string[] {
  const custom = Object.keys(settings).filter((name) => settings[name]?.command);
  return [...new Set([...BUILT_IN.keys(), ...custom])];
}
