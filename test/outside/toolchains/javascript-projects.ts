import type { Files, TinyProject } from './project.ts';

const BODY = 'function add(a, b) {\n  return a + b;\n}\nfunction unused() {\n  return 0;\n}\n';
const ESM_SOURCE = BODY.replaceAll('function', 'export function');
const CJS_SOURCE = `${BODY}module.exports = { add, unused };\n`;
const SUITE = `describe('add', () => {
  it('sums "two" <numbers>', () => assert.equal(add(1, 2), 3));
  it.skip('later', () => {});
});
`;
const FAILING = "it('is wrong', () => assert.equal(add(1, 2), 4, 'not four'));\n";
const NODE_TEST = "import { describe, it } from 'node:test';\n";
const VITEST = "import { describe, it } from 'vitest';\n";

const VERSIONS = {
  vitest: { vitest: '4.1.12', '@vitest/coverage-v8': '4.1.12' },
  jest: { jest: '30.5.2', 'jest-junit': '17.0.0' },
  mocha: { mocha: '11.7.4', c8: '10.1.3' },
};

const importing = (runner: string, source = '../src/add.js'): string =>
  `${runner}import assert from 'node:assert';\nimport { add } from '${source}';\n`;
const REQUIRING = "const assert = require('node:assert');\nconst { add } = require('../src/add.js');\n";

interface Layout {
  name: string;
  manifest: object;
  /** The imports that open each test file. */
  header: string;
  extension?: string;
  /** node:test on Node 20 does not say which file a test is in. */
  namesFiles?: boolean;
  reportsLoadFailure?: boolean;
  lock?: string;
  tools?: string[];
  more?: Files;
}

export const JAVASCRIPT_PROJECTS: Record<string, TinyProject> = {
  'node:test': single({
    name: 'node:test (npm)',
    manifest: { type: 'module', scripts: { test: 'node --test test/*.test.js' } },
    header: importing(NODE_TEST),
    namesFiles: false,
  }),
  'node:test with tsx': single({
    name: 'node:test (npm)',
    manifest: {
      type: 'module',
      scripts: { test: 'node --import tsx --test test/*.test.ts' },
      devDependencies: { tsx: '4.23.18' },
    },
    header: importing(NODE_TEST, '../src/add.ts'),
    extension: 'ts',
    namesFiles: false,
  }),
  vitest: single({
    name: 'vitest (pnpm)',
    manifest: { type: 'module', scripts: { test: 'vitest --reporter dot test' }, devDependencies: VERSIONS.vitest },
    header: importing(VITEST),
    lock: 'pnpm install --lockfile-only',
    more: { 'vitest.config.js': 'export default { test: { bail: 1, coverage: { thresholds: { 100: true } } } };\n' },
  }),
  jest: single({
    name: 'jest (npm)',
    manifest: {
      scripts: { test: 'npm run unit -- --bail', unit: 'jest --roots test' },
      devDependencies: VERSIONS.jest,
    },
    header: REQUIRING,
    lock: 'npm install --package-lock-only',
  }),
  mocha: single({
    name: 'mocha (yarn)',
    manifest: { scripts: { test: 'c8 --100 mocha -R dot --bail test/*.js' }, devDependencies: VERSIONS.mocha },
    header: REQUIRING,
    reportsLoadFailure: false,
    lock: 'yarn install',
  }),
  "mocha on Yarn Plug'n'Play": single({
    name: 'mocha (yarn)',
    manifest: { scripts: { test: 'mocha' }, devDependencies: VERSIONS.mocha },
    header: REQUIRING,
    reportsLoadFailure: false,
    lock: 'yarn install --no-immutable',
    tools: ['yarn-berry'],
  }),
  workspace: workspace(),
};

function single(layout: Layout): TinyProject {
  const { header, extension = 'js', namesFiles = true, reportsLoadFailure = true } = layout;
  const testPath = (name: string): string => `test/${name}.test.${extension}`;
  const id = (file: string, title: string): string => (namesFiles ? `${testPath(file)} > ${title}` : title);
  return {
    name: layout.name,
    files: {
      '.gitignore': 'node_modules/\n.yarn/\n.pnp.*\n',
      'package.json': JSON.stringify({ name: 'tiny', private: true, ...layout.manifest }),
      [`src/add.${extension}`]: header === REQUIRING ? CJS_SOURCE : ESM_SOURCE,
      [testPath('add')]: header + SUITE,
      ...layout.more,
    },
    lock: layout.lock,
    tools: layout.tools,
    passing: [id('add', 'add > sums "two" <numbers>')],
    skipped: [id('add', 'add > later')],
    testFile: namesFiles ? testPath('add') : null,
    failing: { path: testPath('wrong'), text: header + FAILING, id: id('wrong', 'is wrong'), message: /not four/ },
    broken: {
      path: testPath('broken'),
      text: header.replace('src/add', 'src/absent') + FAILING,
      id: reportsLoadFailure ? testPath('broken') : null,
    },
    source: { path: `src/add.${extension}`, coveredLine: 2, uncoveredLine: 5 },
  };
}

/** Two packages with the same files and test names, on different runners. */
function workspace(): TinyProject {
  const member = (name: string, manifest: object, header: string): Files => ({
    [`packages/${name}/package.json`]: JSON.stringify({ name, type: 'module', ...manifest }),
    [`packages/${name}/src/add.js`]: ESM_SOURCE,
    [`packages/${name}/test/add.test.js`]: header + SUITE,
  });
  const homes = ['packages/a/test/add.test.js', 'packages/b'];
  const header = importing(VITEST);
  return {
    name: 'vitest, node:test (pnpm)',
    files: {
      '.gitignore': 'node_modules/\n',
      'package.json': JSON.stringify({ name: 'tiny', private: true, scripts: { test: 'pnpm -r test' } }),
      'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
      ...member('a', { scripts: { test: 'vitest run' }, devDependencies: VERSIONS.vitest }, header),
      ...member('b', { scripts: { test: 'node --test' } }, importing(NODE_TEST)),
    },
    lock: 'pnpm install --lockfile-only',
    passing: homes.map((home) => `${home} > add > sums "two" <numbers>`),
    skipped: homes.map((home) => `${home} > add > later`),
    testFile: 'packages/a/test/add.test.js',
    failing: {
      path: 'packages/a/test/wrong.test.js',
      text: header + FAILING,
      id: 'packages/a/test/wrong.test.js > is wrong',
      message: /not four/,
    },
    broken: {
      path: 'packages/b/test/broken.test.js',
      text: importing(NODE_TEST, '../src/absent.js'),
      id: 'packages/b/test/broken.test.js',
    },
    source: { path: 'packages/b/src/add.js', coveredLine: 2, uncoveredLine: 5 },
  };
}
