import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { type Detection, detectToolchain } from '../../src/toolchains/detect.ts';
import { write } from '../support/project.ts';

function projectWith(files: Record<string, string>): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'detect-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  write(root, files);
  return root;
}

const detect = (files: Record<string, string>): Detection => detectToolchain(projectWith(files));
const manifest = (scripts: object, dependencies: string[] = [], rest: object = {}): string =>
  JSON.stringify({ scripts, devDependencies: Object.fromEntries(dependencies.map((name) => [name, '*'])), ...rest });
const testOf = (scripts: object, dependencies: string[] = []): Detection['test'] =>
  detect({ 'package.json': manifest(scripts, dependencies) }).test;

test('finds nothing in a folder that is no project', () => {
  expect(detect({ 'README.md': '# Hi' })).toEqual({ name: null, missing: [] });
});

test.each(['{', 'null', '{"scripts": {"test": 1}, "workspaces": 2}', manifest({ test: 'npm test' })])(
  'offers no test command for the package.json %s',
  (text) => {
    expect(detect({ 'package.json': text })).toEqual({ name: 'npm', missing: [] });
  },
);

test('a package.json with no tests does not hide the real toolchain', () => {
  expect(detect({ 'package.json': manifest({}, ['prettier']), 'go.mod': 'module m\n' }).name).toBe('go');
});

describe('JavaScript', () => {
  test.each([
    [{ 'package-lock.json': '{}' }, 'npm ci'],
    [{ 'package-lock.json': '{}', '.gitignore': '/package-lock.json\n' }, 'npm install --no-package-lock'],
    [{ 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile'],
    [{ 'yarn.lock': '' }, 'yarn install --frozen-lockfile'],
    [{ 'yarn.lock': '__metadata:\n' }, 'yarn install --immutable'],
  ])('sets up %o with %s', (files, setup) => {
    expect(detect({ 'package.json': manifest({ test: 'mocha' }, ['mocha']), ...files }).setup).toBe(setup);
  });

  test('has no set-up where there is nothing to install', () => {
    const detection = detect({ 'package.json': '{}', 'test/a.js': "require('node:test')" });
    expect(detection.name).toBe('node:test (npm)');
    expect(detection).not.toHaveProperty('setup');
  });

  test.each([
    [
      'cross-env TZ=UTC nyc -r text mocha -r tsx -R dot -b "t/**/*.ts"',
      'TZ=UTC npx --no-install mocha -r tsx --reporter=',
    ],
    [
      'node --experimental-vm-modules node_modules/.bin/jest --watch',
      ' node --experimental-vm-modules node_modules/.bin/jest --reporters',
    ],
    ['react-scripts test --env jsdom', 'react-scripts test --env jsdom --reporters'],
    ['dotenv -e .env.test -- vitest watch -c unit.ts', 'dotenv -e .env.test -- vitest run -c unit.ts --reporter'],
    ['c8 node --import tsx --test a.ts | tap-spec', 'node --test --import tsx --test-reporter=junit'],
  ])('keeps what %s passes', (script, kept) => {
    expect(testOf({ test: script })?.select).toContain(kept);
  });

  test('a selection replaces the globs of the script', () => {
    const settings = testOf({ test: 'mocha --recursive spec --timeout 500' });
    expect(settings?.command).toMatch(/--recursive --timeout 500 .* spec$/);
    expect(settings?.select).toMatch(/output=junit\.xml \{files\}$/);
  });

  test('builds before the tests, and moves linters and later suites beside them', () => {
    const settings = testOf({
      pretest: 'tsc -b',
      test: 'xo --env mocha && run-s test:*',
      'test:unit': 'mocha',
      'test:e2e': 'playwright test',
    });
    expect(settings?.command).toMatch(/^npm run pretest && npx --no-install mocha /);
    expect(settings?.also).toEqual(['npx --no-install xo --env mocha', 'npm run pretest && npm run test:e2e']);
  });

  test('calls a build script rather than copying its steps', () => {
    const settings = testOf({ test: 'npm run build && mocha', build: 'rollup -c && tsc' });
    expect(settings?.command).toMatch(/^npm run build && npx --no-install mocha /);
  });

  test('neither selects nor measures compiled copies', () => {
    expect(Object.keys(testOf({ test: 'tsc && node --test dist/' }) ?? {})).toEqual(['command', 'junit']);
  });

  test('leaves coverage out, and names its provider, when only that is missing', () => {
    const detection = detect({ 'package.json': manifest({ test: 'mocha' }, ['mocha']) });
    expect(detection.test).not.toHaveProperty('lcov');
    expect(detection.missing).toEqual([{ what: 'c8 (coverage)', install: 'npm install --save-dev c8' }]);
  });

  test("names jest's reporter in the words of the project's package manager", () => {
    const detection = detect({ 'package.json': manifest({}, ['jest']), 'yarn.lock': '' });
    expect(detection.missing.map(({ install }) => install)).toContain('yarn add --dev jest-junit');
  });

  test("a workspace's selection reaches each file's own package, and no other", () => {
    const named = (name: string): string => `require('node:test')('${name}', () => {});`;
    const root = projectWith({
      'package.json': manifest({ test: 'npm test --workspaces' }, [], { workspaces: ['./packages/*'] }),
      'packages/a/package.json': manifest({ test: 'node --test' }),
      'packages/a/one two.test.js': named('chosen'),
      'packages/a/other.test.js': named('left out'),
      'packages/ab/package.json': manifest({ test: 'node --test' }),
      'packages/ab/other.test.js': named('left out'),
    });
    const settings = detectToolchain(root).test;
    const select = settings?.select?.replace('{files}', "'packages/a/one two.test.js'") ?? '';
    const { status, stdout } = spawnSync(select, { cwd: root, shell: true, encoding: 'utf8' });
    expect(status).toBe(0);
    expect(stdout).not.toContain('left out');
    expect(readFileSync(join(root, 'packages/a/junit.xml'), 'utf8')).toContain('name="chosen"');
    expect(settings?.junit).toBe('packages/*/junit.xml');
  });
});

describe('Python', () => {
  test.each([
    [{ 'pyproject.toml': '[project]\n[project.optional-dependencies]\ndev = []\ntests = []\n' }, "-e '.[tests]'"],
    [{ 'setup.py': "setup(extras_require={'test': ['mock']})" }, "-e '.[test]'"],
    [{ 'pyproject.toml': '[project]\n[dependency-groups]\ndev = []\n' }, '-e . --group dev'],
    [{ 'requirements.txt': 'a', 'requirements-dev.txt': 'b' }, '-r requirements.txt -r requirements-dev.txt'],
    [{ 'pyproject.toml': '[project]\n', 'uv.lock': '' }, 'uv sync --frozen'],
    [{ 'pyproject.toml': '[tool.poetry]\n' }, 'activate && poetry install'],
  ])('gives %o an environment of its own', (files, part) => {
    const { setup } = detect({ ...files, 'tests/test_a.py': '' });
    expect(setup).toContain(part);
    expect(setup).toContain('.venv');
  });
});

test('Go runs every module of a workspace', () => {
  const { test: settings } = detect({ 'go.work': 'go 1.22\nuse (\n\t./api\n\t./tool // ours\n)\n' });
  expect(settings?.command).toMatch(/ \.\/api\/\.\.\. \.\/tool\/\.\.\.$/);
});

test('Cargo names the subcommands that are not installed', () => {
  const root = projectWith({ 'Cargo.toml': '[package]\n' });
  vi.stubEnv('PATH', root).stubEnv('CARGO_HOME', root);
  onTestFinished(() => void vi.unstubAllEnvs());
  const detection = detectToolchain(root);
  expect(detection.missing.map(({ install }) => install.split(' ').at(-1))).toEqual([
    'cargo-nextest',
    'cargo-llvm-cov',
  ]);
  expect(detection.test?.command).toContain('cargo nextest run');
});

test("Maven collects every module's reports, and leaves coverage out where the agent cannot attach", () => {
  const surefire = '<plugin>maven-surefire-plugin<argLine>-Xmx1g</argLine></plugin>';
  const { test: settings } = detect({ 'pom.xml': `<project><module>a</module>${surefire}</project>` });
  expect(settings?.junit).toBe('**/target/surefire-reports/TEST-*.xml');
  expect(settings).not.toHaveProperty('lcov');
});
