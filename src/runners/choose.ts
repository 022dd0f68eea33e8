import { InputError } from '../system/errors.ts';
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
  const custom = [...configured].filter(([, { command }]) => command).map(([key]) => key);
  throw new InputError(
    `There is no runner named "${name}".`,
    `Use one of ${[...new Set([...BUILT_IN.keys(), ...custom])].join(', ')}, or set runners.${name}.command in constellation.json.`,
  );
}
