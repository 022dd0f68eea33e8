import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Files, TinyProject } from './project.ts';

const TOOLS = fileURLToPath(new URL('../../../.tools', import.meta.url));

export function writeFiles(root: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/** The variables under which a project finds what .ci/install-toolchains installed. */
export function toolEnvironment(project: TinyProject): Record<string, string> {
  const bins = (folders: string[]): string[] => folders.map((folder) => join(TOOLS, folder, 'bin'));
  const first = bins([...(project.tools ?? []), 'package-managers', 'rust']);
  // Yarn does not read all of npm's settings, and a mirror must serve both.
  const registry = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
  return {
    CI: 'true',
    // uv's folder comes last because it has a Python of its own.
    PATH: [...first, process.env.PATH, ...bins(['uv'])].join(delimiter),
    LLVM_COV: join(TOOLS, 'rust/bin/llvm-cov'),
    LLVM_PROFDATA: join(TOOLS, 'rust/bin/llvm-profdata'),
    YARN_NPM_REGISTRY_SERVER: registry,
    ...(!project.tools && { YARN_REGISTRY: registry }),
  };
}
