import type { MissingTool } from '../detection.ts';
import type { Folder } from '../folder.ts';
import { unlessOnPath, words } from '../shell.ts';
import type { Manifest } from './manifest.ts';

export interface PackageManager {
  name: 'npm' | 'pnpm' | 'yarn';
  install: string;
  /** Adds a development dependency at the project's root. */
  add: string;
  /** Runs a program of a dependency, and never downloads one. */
  exec: string;
  /** Runs Node so that it finds the dependencies. */
  node: string;
  missing: MissingTool[];
}

const LOCKFILES = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', npm: 'package-lock.json' };
const NPX = 'npx --no-install';

export function packageManagerOf(project: Folder, manifest: Manifest, isWorkspace: boolean): PackageManager {
  const names = ['pnpm', 'yarn', 'npm'] as const;
  const name =
    names.find((candidate) => manifest.packageManager.startsWith(`${candidate}@`)) ??
    names.find((candidate) => project.commits(LOCKFILES[candidate])) ??
    (project.has('pnpm-workspace.yaml') ? 'pnpm' : 'npm');
  const isLocked = project.commits(LOCKFILES[name]);

  if (name === 'npm') {
    const install = isLocked || project.commits('npm-shrinkwrap.json') ? 'npm ci' : 'npm install --no-package-lock';
    return { name, install, add: 'npm install --save-dev', exec: NPX, node: 'node', missing: [] };
  }
  const missing = unlessOnPath(name, manifest.packageManager ? 'corepack enable' : `npm install --global ${name}`);
  const lockFlag = isLocked ? '--frozen-lockfile' : '--no-lockfile';
  if (name === 'pnpm') {
    const add = words('pnpm add --save-dev', isWorkspace && '--workspace-root');
    return { name, install: `pnpm install ${lockFlag}`, add, exec: 'pnpm exec', node: 'node', missing };
  }
  if (/^yarn@(?!1\.)/.test(manifest.packageManager) || project.read(LOCKFILES.yarn).includes('__metadata:')) {
    const install = `yarn install ${isLocked ? '--immutable' : '--no-immutable'}`;
    return { name, install, add: 'yarn add --dev', exec: 'yarn run -TB', node: 'yarn node', missing };
  }
  const add = words('yarn add --dev', isWorkspace && '-W');
  return { name, install: `yarn install ${lockFlag}`, add, exec: NPX, node: 'node', missing };
}
