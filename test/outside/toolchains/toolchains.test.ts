import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import picomatch from 'picomatch';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { type Place, parseJUnit } from '../../../src/checks/junit.ts';
import { parseLcov } from '../../../src/checks/lcov.ts';
import type { Coverage, TestCase } from '../../../src/checks/test-case.ts';
import { detectToolchain } from '../../../src/toolchains/detect.ts';
import type { TestSettings } from '../../../src/toolchains/detection.ts';
import { quote } from '../../../src/toolchains/shell.ts';
import type { TinyProject } from './project.ts';
import { PROJECTS } from './projects.ts';
import { toolEnvironment, writeFiles } from './workbench.ts';

afterEach(() => vi.unstubAllEnvs());

test.each(Object.entries(PROJECTS))('%s: the detected commands report what happened', async (_label, project) => {
  const { failing, broken, source } = project;
  const { root, settings } = await prepare(project);

  const green = await runTests(root, settings.command, settings.junit);
  expect(green.exitCode, green.output).toBe(0);
  expect(idsOf(green.cases, 'passed'), green.output).toEqual(project.passing);
  expect(idsOf(green.cases, 'skipped')).toEqual(project.skipped);
  expect(green.cases.find(({ id }) => id === project.passing[0])?.file).toBe(project.testFile);

  writeFiles(root, { [failing.path]: failing.text, ...(broken.id && { [broken.path]: broken.text }) });
  for (const path of await find(root, settings.lcov ?? '')) rmSync(join(root, path));
  const red = await runTests(root, settings.command, settings.junit);
  expect(idsOf(red.cases, 'passed'), red.output).toEqual(project.passing);
  expect(red.cases.filter((one) => one.status === 'failed' && !one.loadFailure)).toMatchObject([
    { id: failing.id, message: expect.stringMatching(failing.message) },
  ]);
  expect(red.cases.filter((one) => one.loadFailure).map(({ id }) => id)).toEqual(broken.id ? [broken.id] : []);
  // node:test and Go print the cause on the console only.
  if (!/node:test|^go$/.test(project.name)) {
    for (const { message } of red.cases.filter((one) => one.loadFailure)) expect(message).toMatch(/absent/i);
  }
  const lines = (await readCoverage(root, settings.lcov ?? ''))[source.path];
  expect(lines?.[source.coveredLine]).toBeGreaterThan(0);
  expect(lines?.[source.uncoveredLine]).toBe(0);

  if (settings.select) {
    const selected = await runTests(root, settings.select.split('{files}').join(quote(failing.path)), settings.junit);
    expect(selected.cases, selected.output).toMatchObject([{ id: failing.id, status: 'failed' }]);
  }
  if (!broken.id) {
    writeFiles(root, { [broken.path]: broken.text });
    const aborted = await runTests(root, settings.command, settings.junit);
    expect(aborted.exitCode).not.toBe(0);
    expect(aborted.cases).toEqual([]);
  }
});

/** Commits the project, detects in that checkout, and sets up a fresh worktree of it, as the board does. */
async function prepare(project: TinyProject): Promise<{ root: string; settings: TestSettings }> {
  for (const [name, value] of Object.entries(toolEnvironment(project))) vi.stubEnv(name, value);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'toolchain-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const checkout = join(folder, 'checkout');
  const root = join(folder, 'worktree');
  writeFiles(checkout, project.files);
  if (project.lock) await execa(project.lock, { cwd: checkout, shell: true });
  const commit = 'git init && git add . && git -c user.name=Test -c user.email=test@example.com commit -m Start';
  await execa(`${commit} && git worktree add --detach ../worktree`, { cwd: checkout, shell: true });

  const detection = detectToolchain(checkout);
  expect(detection).toMatchObject({ name: project.name, missing: [], test: { lcov: expect.any(String) } });
  expect(JSON.stringify(detection)).not.toContain(folder);
  if (detection.setup) await execa(detection.setup, { cwd: root, shell: true });
  return { root, settings: detection.test as TestSettings };
}

async function runTests(
  root: string,
  line: string,
  junit: string,
): Promise<{ exitCode?: number; output: string; cases: TestCase[] }> {
  for (const path of await find(root, junit)) rmSync(join(root, path));
  const { exitCode, all } = await execa(line, { cwd: root, shell: true, reject: false, all: true });
  return { exitCode, output: all, cases: (await readReports(root, junit, parseJUnit)).flat() };
}

async function readCoverage(root: string, glob: string): Promise<Coverage> {
  return Object.assign({}, ...(await readReports(root, glob, parseLcov)));
}

async function readReports<T>(root: string, glob: string, parse: (text: string, place: Place) => T): Promise<T[]> {
  const exists = (path: string): boolean => existsSync(join(root, path));
  const reports = await find(root, glob);
  return reports.map((reportPath) => parse(readFileSync(join(root, reportPath), 'utf8'), { root, reportPath, exists }));
}

async function find(root: string, glob: string): Promise<string[]> {
  const { stdout } = await execa('git', ['ls-files', '--others', '-x', 'node_modules', '-x', '.venv'], { cwd: root });
  const matches = picomatch(glob);
  return stdout.split('\n').filter((path) => matches(path));
}

function idsOf(cases: TestCase[], status: TestCase['status']): string[] {
  return cases.filter((one) => one.status === status).map(({ id }) => id);
}
