import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { WORKFLOW_NAMES } from '../../../src/core/vocabulary.ts';
import { withSandbox } from '../sandbox.ts';
import type { Trial } from '../trial.ts';
import { walk } from '../walk.ts';

const PURE_WALKS = 1000;

export async function run(trial: Trial): Promise<void> {
  const [walks, turns] = [trial.size(1, 5), trial.quick ? 8 : 30];
  let commands = 0;
  const lanes = WORKFLOW_NAMES.map(async (workflow) => {
    for (let number = 1; number <= walks; number++) {
      const name = `${workflow} walk ${number}`;
      await trial.attempt(name, async () => {
        const history = await withSandbox((box) => walk(box, workflow, turns, trial.dice(name)));
        commands += history.length;
      });
    }
  });
  await Promise.all(lanes);
  console.log(`${walks * WORKFLOW_NAMES.length} walks through the CLI, of ${commands} commands in all`);
  // The core suite has run these already, with a seed of its own.
  if (!trial.quick) await trial.attempt('the pure core', () => walkPureCore(trial.seed));
}

function walkPureCore(seed: number): void {
  const { status, stdout, stderr } = spawnSync('npm', ['test', '-s', '--', 'test/core/model.test.ts'], {
    cwd: fileURLToPath(new URL('../../..', import.meta.url)),
    env: { ...process.env, MODEL_SEED: String(seed), MODEL_WALKS: String(PURE_WALKS), NO_COLOR: '1' },
    encoding: 'utf8',
  });
  assert(status === 0, (stderr || stdout).replace(/^Counterexample.*/gm, ''));
  console.log(`${PURE_WALKS} walks in each workflow through the pure core`);
}
