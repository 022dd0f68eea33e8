import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { chooseRunner } from '../../src/runners/choose.ts';
import { makeLaunch, useEmptyHome } from '../runners/support.ts';

useEmptyHome();

test.each(['claude', 'gemini', 'opencode'])('%s lets even a reader run bd show, where its launch asks', (name) => {
  const permissions = (lookups) => {
    const launch = makeLaunch({ writes: false, lookups });
    const invocation = chooseRunner(name, {}).invocation(launch);
    const policyFile = invocation.command.find((word) => word.endsWith('.toml'));
    return JSON.stringify(invocation) + (policyFile ? readFileSync(resolve(launch.cwd, policyFile), 'utf8') : '');
  };
  expect(permissions(['bd show'])).toContain('bd show');
  expect(permissions([])).not.toContain('bd show');
});

test("codex lets a writer take the lock of Beads' database", () => {
  const { command } = chooseRunner('codex', {}).invocation(
    makeLaunch({ lockedByLookups: ['/app/.beads/embeddeddolt'] }),
  );
  expect(command.find((word) => word.includes('writable_roots'))).toContain('/app/.beads/embeddeddolt');
});
