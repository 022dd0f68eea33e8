import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Tests run the real bundle, built into a folder of their own so that two runs at once do not collide. */
export default function build() {
  const root = fileURLToPath(new URL('../..', import.meta.url));
  const folder = join('.tools', `build-${process.pid}`);
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts', folder], { cwd: root });
  process.env.CONSTELLATION_TEST_BIN = join(root, folder, 'board.cjs');
  return () => rmSync(join(root, folder), { recursive: true, force: true });
}
