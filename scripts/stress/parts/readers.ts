import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Trial } from '../trial.ts';

const HEAP_MB = 256;

export async function run(trial: Trial): Promise<void> {
  const cases = trial.size(250, 10_000);
  const folder = mkdtempSync(join(tmpdir(), 'constellation-fuzz-'));
  const fuzzer = fileURLToPath(new URL('../fuzzer.ts', import.meta.url));
  const args = [...process.execArgv, `--max-old-space-size=${HEAP_MB}`, fuzzer, folder, `${trial.seed}`, `${cases}`];
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit', timeout: 120_000 + cases * 100 });
  const cause = status === null ? `hung, or needed over ${HEAP_MB} MB, on the newest text` : 'failed on the texts';
  assert(status === 0, `a reader ${cause} in ${folder}`);
  rmSync(folder, { recursive: true });
}
