import type { Detection, MissingTool, TestSettings } from '../detection.ts';
import type { Folder } from '../folder.ts';
import { quote } from '../shell.ts';
import { type Manifest, readManifest } from './manifest.ts';
import { packageManagerOf } from './package-manager.ts';
import { guessedTests, type PackageTests, scriptedTests, sortSteps } from './package-tests.ts';
import type { Package } from './runners.ts';
import { stepsOf } from './script.ts';
import { type TestedPackage, workspaceFolders, workspaceSettings } from './workspaces.ts';

interface Suite {
  runners: string[];
  test: TestSettings;
  also: string[];
  missing: MissingTool[];
}

export function detectJavaScript(project: Folder): Detection | null {
  const manifest = readManifest(project);
  const folders = workspaceFolders(project, manifest);
  const manager = packageManagerOf(project, manifest, folders.length > 0);
  const root: Package = { folder: project, manager, dependencies: manifest.dependencies };
  const suite =
    rootSuite(scriptedTests(root, manifest.scripts)) ??
    workspaceSuite(root, manifest, folders) ??
    (project.has('package.json') || !hasOtherManifest(project) ? rootSuite(guessedTests(root)) : null);
  if (!suite && !project.has('package.json')) return null;

  // A workspace with no dependencies still has its own packages to link.
  const needsSetup = manifest.dependencies.length > 0 || folders.length > 0 || manager.node !== 'node';
  const missing = [...manager.missing, ...(suite?.missing ?? [])];
  return {
    name: suite ? `${[...new Set(suite.runners)].join(', ')} (${manager.name})` : manager.name,
    ...(needsSetup && { setup: manager.install }),
    ...(suite && { test: { ...suite.test, ...(suite.also.length > 0 && { also: [...new Set(suite.also)] }) } }),
    missing: [...new Map(missing.map((tool) => [tool.what, tool])).values()],
  };
}

function hasOtherManifest(project: Folder): boolean {
  return ['go.mod', 'pom.xml', 'Cargo.toml', 'pyproject.toml', 'setup.py'].some((name) => project.has(name));
}

function rootSuite(tests: PackageTests | null): Suite | null {
  if (!tests) return null;
  const { runner, command, select, lcov, also, missing } = tests;
  const test = { command, junit: 'junit.xml', ...(lcov && { lcov }), ...(select && { select: `${select} {files}` }) };
  return { runners: [runner], test, also, missing };
}

function workspaceSuite(root: Package, manifest: Manifest, folders: string[]): Suite | null {
  const packages = folders.flatMap((path): TestedPackage[] => {
    const folder = root.folder.child(path);
    const { scripts, dependencies } = readManifest(folder);
    // Yarn 2 and later look at the root for a program only when told to, and then look nowhere else.
    const hasOwnTools = dependencies.some((name) => /^(?:vitest|jest|mocha)$/.test(name));
    const manager = hasOwnTools ? { ...root.manager, exec: root.manager.exec.replace('-TB', '-B') } : root.manager;
    const tests = scriptedTests({ folder, manager, dependencies: [...root.dependencies, ...dependencies] }, scripts);
    return tests ? [{ ...tests, path }] : [];
  });
  if (packages.length === 0) return null;

  // The root script's steps up to the one that hands over to the packages.
  const steps = stepsOf('test', manifest.scripts);
  const handover = steps.findIndex((step) => step.words.includes('test'));
  const { needed, checks } = sortSteps(steps.slice(0, Math.max(handover, 0)), root.manager);
  const buildsFirst = /"test"\s*:\s*\{[^}]*"\^?build"/.test(root.folder.readAll(/^(?:turbo|nx)\.json$/));
  if (buildsFirst && manifest.scripts.build) needed.push(`${root.manager.name} run build`);
  return {
    runners: packages.map((pkg) => pkg.runner),
    test: workspaceSettings(packages, needed),
    also: [...checks, ...packages.flatMap((pkg) => pkg.also.map((line) => `cd ${quote(pkg.path)} && ${line}`))],
    missing: packages.flatMap((pkg) => pkg.missing),
  };
}
