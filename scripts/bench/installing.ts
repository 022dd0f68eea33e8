import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Packs the project and installs that, as a user would. Returns the bin. */
export function installPacked(): string {
  const folder = toolFolder('packed');
  rmSync(join(folder, 'node_modules', 'constellation'), { recursive: true, force: true });
  const { stdout } = execaSync('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: ROOT });
  return join(install('packed', join(folder, stdout.trim())), 'constellation', 'dist', 'board.cjs');
}

/** Returns the `node_modules` that holds it. */
export function install(name: string, spec: string): string {
  execaSync('npm', ['install', '--no-save', '--ignore-scripts', '--prefix', toolFolder(name), spec]);
  return join(toolFolder(name), 'node_modules');
}

function toolFolder(name: string): string {
  const folder = join(ROOT, '.tools', 'bench', name);
  mkdirSync(folder, { recursive: true });
  return folder;
}
