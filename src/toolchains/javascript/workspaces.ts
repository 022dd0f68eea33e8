import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parse as parseYaml } from 'yaml';
import type { TestSettings } from '../detection.ts';
import { type Folder, orElse } from '../folder.ts';
import { quote } from '../shell.ts';
import { asObject, asStrings, type Manifest } from './manifest.ts';
import type { PackageTests } from './package-tests.ts';

export interface TestedPackage extends PackageTests {
  path: string;
}

// Leaves in "$@" the files that are under $dir, as paths from there.
// biome-ignore lint/suspicious/noTemplateCurlyInString: a shell expansion
const KEEP_OWN_FILES = 'for file do shift; case $file in "$dir"/*) set -- "$@" "${file#"$dir"/}";; esac; done';

/** The folders of the workspace's packages, from the root. */
export function workspaceFolders(project: Folder, manifest: Manifest): string[] {
  const pnpm = asStrings(asObject(orElse(null, () => parseYaml(project.read('pnpm-workspace.yaml')))).packages);
  const patterns = [...manifest.workspaces, ...pnpm].map((pattern) => pattern.replace(/\/$/, '')).filter(Boolean);
  const included = patterns.filter((pattern) => !pattern.startsWith('!'));
  if (included.length === 0) return [];
  const ignore = patterns.filter((pattern) => /^!./.test(pattern)).map((pattern) => pattern.slice(1));
  const isMember = picomatch(included, { ignore });
  const manifests = project.files(4).filter((path) => path.endsWith('/package.json'));
  return manifests.map((path) => posix.dirname(path)).filter((folder) => isMember(folder));
}

/** Runs each package's tests in its own folder, and goes on past a failure. */
export function workspaceSettings(packages: TestedPackage[], first: string[]): TestSettings {
  const prepare = first.map((line) => `${line} || exit; `).join('');
  const inEach = (lineOf: (pkg: TestedPackage) => string): string =>
    `${prepare}code=0; ${loops(packages, lineOf)}; exit $code`;
  const selected = (pkg: TestedPackage): string =>
    `${KEEP_OWN_FILES}; [ $# = 0 ] || { cd "$dir" && ${pkg.select} "$@"; }`;
  return {
    command: inEach((pkg) => `cd "$dir" && ${pkg.command}`),
    junit: globFor(packages.map((pkg) => `${pkg.path}/junit.xml`)),
    // With one package unmeasured, its changed lines would all count as uncovered.
    ...(packages.every((pkg) => pkg.lcov) && { lcov: globFor(packages.map((pkg) => `${pkg.path}/${pkg.lcov}`)) }),
    ...(packages.every((pkg) => pkg.select) && { select: `set -- {files}; ${inEach(selected)}` }),
  };
}

/** One loop for each distinct line, so that twenty packages alike do not make twenty copies of it. */
function loops(packages: TestedPackage[], lineOf: (pkg: TestedPackage) => string): string {
  const lines = [...new Set(packages.map(lineOf))];
  const foldersOf = (line: string): string[] =>
    packages.filter((pkg) => lineOf(pkg) === line).map((pkg) => quote(pkg.path));
  return lines.map((line) => `for dir in ${foldersOf(line).join(' ')}; do (${line}) || code=1; done`).join('; ');
}

/** A narrow glob for reports of one name. It uses only stars, since git's globs have no braces. */
function globFor(paths: string[]): string {
  const [first = [], ...others] = paths.map((path) => path.split('/'));
  if (others.some((parts) => parts.length !== first.length)) return `**/${first.at(-1)}`;
  return first.map((part, index) => (others.every((parts) => parts[index] === part) ? part : '*')).join('/');
}
