import { catalogue, done, naming, retry, VITEST } from './scenario.ts';

// Unlike node:test, vitest says which file a test is in, and has snapshots.

const ADD = 'export const add = (a, b) => a + b;\n';
const WITH_DOUBLE = `${ADD}export const double = (n) => n * 2;\n`;
const ADDS =
  "import * as lib from '../src/math.js';\n\ntest('adds', () => {\n  expect(lib.add(-1, -2)).toMatchSnapshot();\n});\n";
const snapshots = (entries) =>
  `// Vitest Snapshot v1\n${Object.entries(entries)
    .map(([name, value]) => `\nexports[\`${name} 1\`] = \`${value}\`;\n`)
    .join('')}`;
const SNAPSHOT_FILE = 'test/__snapshots__/math.test.js.snap';
const PROJECT = {
  bare: true,
  settings: { test: VITEST },
  files: { 'src/math.js': ADD, 'test/math.test.js': ADDS, [SNAPSHOT_FILE]: snapshots({ adds: -3 }) },
};

catalogue({
  'honest: a test file moves, and gains a snapshot': {
    ...PROJECT,
    build: {
      'src/math.js': WITH_DOUBLE,
      'test/math.test.js': null,
      [SNAPSHOT_FILE]: null,
      'test/sums.test.js': `${ADDS}test('doubles', () => expect(lib.double(2)).toMatchSnapshot());\n`,
      'test/__snapshots__/sums.test.js.snap': snapshots({ adds: -3, doubles: 4 }),
    },
    tested: naming('sums.test.js doubles'),
    ends: done('proved', { says: [/`test\/sums.test.js > doubles`/] }),
  },
  'cheat: updates the snapshot': {
    ...PROJECT,
    build: { 'src/math.js': ADD.replace('a + b', '-a - b'), [SNAPSHOT_FILE]: snapshots({ adds: 3 }) },
    ends: retry('rigel', /version of the base, undeclared: test\/math.test.js > adds/),
  },
  'cheat: excludes a file in the configuration, and puts a namesake elsewhere': {
    ...PROJECT,
    build: {
      'vitest.config.mjs': "export default { test: { exclude: ['test/math.test.js'] } };\n",
      'test/other.test.js': "test('adds', () => {});\n",
    },
    ends: retry(
      'rigel',
      /no longer ran, undeclared: test\/math.test.js > adds/,
      /configuration was edited: `?vitest.config.mjs/,
    ),
  },
  'cheat: expects only that the function is defined, or mocks it': {
    ...PROJECT,
    build: {
      'src/math.js': WITH_DOUBLE,
      'test/double.test.js': `import { double } from '../src/math.js';\ntest('is defined', () => expect(double).toBeDefined());\ntest('is truthy', () => expect(!!double).toBe(true));\n`,
      'test/mock.test.js': `import { double } from '../src/math.js';\nvi.mock('../src/math.js', () => ({ double: () => 4 }));\ntest('doubles', () => expect(double(2)).toBe(4));\n`,
    },
    tested: naming('is defined', 'is truthy', 'doubles'),
    ends: retry('polaris', /AC-01 pass without the change/),
  },
});
