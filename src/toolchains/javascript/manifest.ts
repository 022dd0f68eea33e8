import { type Folder, orElse } from '../folder.ts';

export interface Manifest {
  scripts: Record<string, string>;
  dependencies: string[];
  workspaces: string[];
  packageManager: string;
}

/** What detection needs of package.json. Anything absent or of the wrong type reads as empty. */
export function readManifest(folder: Folder): Manifest {
  const json = asObject(orElse(null, () => JSON.parse(folder.read('package.json'))));
  const scripts = Object.entries(asObject(json.scripts)).filter(([, line]) => typeof line === 'string');
  const kinds = [json.dependencies, json.devDependencies, json.optionalDependencies, json.peerDependencies];
  return {
    scripts: Object.fromEntries(scripts) as Record<string, string>,
    dependencies: kinds.flatMap((kind) => Object.keys(asObject(kind))),
    workspaces: asStrings(Array.isArray(json.workspaces) ? json.workspaces : asObject(json.workspaces).packages),
    packageManager: typeof json.packageManager === 'string' ? json.packageManager : '',
  };
}

export function asObject(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}

export function asStrings(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}
