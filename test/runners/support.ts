import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, vi } from 'vitest';
import { tempFolder } from '../support/project.ts';

const AGENTS_OWN = /^(CLAUDE|CODEX|OPENAI|OPENCODE)_/;

/** The adapters read the user's own settings, so each test gets a home that has none. */
export function useEmptyHome() {
  beforeEach(() => {
    vi.stubEnv('HOME', tempFolder());
    for (const name of Object.keys(process.env)) if (AGENTS_OWN.test(name)) vi.stubEnv(name, undefined);
  });
  afterEach(() => vi.unstubAllEnvs());
}

export function makeLaunch(changes = {}) {
  const home = tempFolder();
  const [cwd, scratch, records] = ['worktree', 'scratch', 'records'].map((name) => join(home, name));
  for (const folder of [cwd, scratch]) mkdirSync(folder);
  const commands = ['npm ci && npm run build'];
  return {
    cwd,
    scratch,
    readable: [records],
    writtenByVerify: [home],
    model: 'default',
    writes: true,
    commands,
    usd: 3,
    ...changes,
  };
}

/** Settings that put a script in the place of a CLI. It answers by its first argument: `[exit code, stdout, stderr]`. */
export function standIn(answers) {
  const script = `const [code, out = '', err = ''] = ${JSON.stringify(answers)}[process.argv[2]];
    process.stdout.write(out); process.stderr.write(err); process.exitCode = code;`;
  const file = join(tempFolder(), 'cli');
  writeFileSync(file, `#!${process.execPath}\n${script}`, { mode: 0o755 });
  return { command: [file] };
}
