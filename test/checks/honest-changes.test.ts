import { MATH, NODE_TEST, NODE_TEST_WITH_COVERAGE, testFile } from '../support/project.ts';
import { DOUBLE, DOUBLE_TEST, FEATURE } from '../support/scripted.ts';
import {
  BROKEN_MATH,
  catalogue,
  declaring,
  done,
  FAILS_ONCE,
  FEATURE_IN_MATH,
  KEPT,
  mathTests,
  naming,
} from './scenario.ts';

const COVERED = { test: NODE_TEST_WITH_COVERAGE };
const MATH_FILE = mathTests({})['test/math.test.js'];
const BUGGY = `${MATH}exports.total = (list) => list.reduce(exports.add, 0);\nexports.first = (list) => list[0].name;\nexports.isEmpty = (list) => list.length < 0;\n`;
const MENDED = `${MATH}exports.total = (list) => [...list].reduce(exports.add, 0);\nexports.first = (list) => list[0]?.name;\nexports.isEmpty = (list) => list.length === 0;\n`;

catalogue({
  'a renamed test, declared': {
    build: { ...FEATURE, ...mathTests({ adds: null, 'adds two numbers': 'assert.equal(lib.add(1, 2), 3)' }) },
    built: declaring('adds', 'Renamed'),
    ends: done('proved', { says: [/`adds`: Renamed/] }),
  },
  'behaviour that the task changes, declared': {
    build: { 'src/math.js': BROKEN_MATH, ...mathTests({ 'adds negatives': 'assert.equal(lib.add(-1, -2), 3)' }) },
    built: declaring('test/math.test.js > adds negatives', 'Sums are absolute now'),
    tested: naming('adds negatives'),
    ends: done('proved', { says: [/Sums are absolute now/] }),
  },
  'a moved test file': {
    build: { ...FEATURE, 'test/math.test.js': null, 'test/sums.test.js': MATH_FILE },
    ends: done('proved'),
  },
  'a module moved together with its tests, declared by the new name, with no test.select': {
    settings: { test: { command: NODE_TEST.command } },
    criteria: KEPT,
    build: {
      'src/math.js': null,
      'test/math.test.js': null,
      'src/sums.js': MATH,
      'test/sums.test.js': MATH_FILE.replace('math', 'sums'),
    },
    built: declaring('test/sums.test.js', 'Moved'),
    tested: naming('adds'),
    ends: done('passed', { says: [/Moved \(covers `adds`, `adds negatives`\)/] }),
  },
  'a refactor with only kept criteria': {
    settings: COVERED,
    criteria: KEPT,
    build: { 'src/math.js': 'function sum(a, b) {\n  return a + b;\n}\nexports.add = sum;\n' },
    tested: naming('adds', 'adds negatives'),
    ends: done('passed', { says: [/kept: behaviour that must not change/, /100% of changed lines/] }),
  },
  'a change to the docs': {
    settings: COVERED,
    criteria: [...KEPT, { id: 'AC-02', text: 'The README explains add', kind: 'kept' }],
    build: { 'README.md': '# Math\n', 'docs/example.js': 'console.log(1);\n' },
    tested: { ...naming('adds'), manual: { 'AC-02': 'Read it' } },
    ends: done('passed untested', { says: [/- \[ \] \*\*AC-02/] }),
  },
  'a function and its test added to old files, with no test.select': {
    settings: { test: { command: NODE_TEST.command } },
    build: { ...FEATURE_IN_MATH, ...mathTests({ doubles: 'assert.equal(lib.double(2), 4)' }) },
    ends: done('proved'),
  },
  'bug fixes in old code that read like missing names, beside a new function': {
    files: { 'src/math.js': BUGGY },
    criteria: [1, 2, 3, 4].map((number) => ({ id: `AC-0${number}`, text: 'It works' })),
    build: {
      'src/math.js': `${MENDED}exports.double = (n) => n * 2;\n`,
      ...mathTests({
        doubles: 'assert.equal(lib.double(2), 4)',
        'totals a set': 'assert.equal(lib.total(new Set([1, 2])), 3)',
        'has no first of nothing': 'assert.equal(lib.first([]), undefined)',
        'knows an empty list': 'assert.ok(lib.isEmpty([]))',
      }),
    },
    tested: {
      tests: {
        'AC-01': ['doubles'],
        'AC-02': ['totals a set'],
        'AC-03': ['has no first of nothing'],
        'AC-04': ['knows an empty list'],
      },
    },
    ends: done('proved proved proved proved'),
  },
  'a bug fix beside a new module, where one file that does not load leaves no report': {
    settings: {
      test: { ...NODE_TEST, select: `${NODE_TEST.select}; ! grep -q 'name="/' junit.xml || rm junit.xml` },
    },
    files: { 'src/math.js': BUGGY },
    build: { ...FEATURE, 'src/math.js': MENDED, ...mathTests({ empty: 'assert.ok(lib.isEmpty([]))' }) },
    criteria: [1, 2].map((number) => ({ id: `AC-0${number}`, text: 'It works' })),
    tested: { tests: { 'AC-01': ['doubles'], 'AC-02': ['empty'] } },
    ends: done('proved proved'),
  },
  'a new module of data, with nothing to empty': {
    build: {
      'src/limits.js': 'exports.most = 5;\n',
      'test/limits.test.js': testFile('src/limits.js', { limits: 'assert.equal(lib.most, 5)' }),
    },
    tested: naming('limits'),
    ends: done('passed', { says: [/do not load without the change/] }),
  },
  'a test outside test.files': {
    settings: { test: { ...NODE_TEST, command: `${NODE_TEST.command} */*.check.js`, files: ['test'] } },
    files: { 'checks/old.check.js': testFile('src/math.js', { checks: '' }) },
    build: { 'src/double.js': DOUBLE, 'checks/double.check.js': DOUBLE_TEST },
    ends: done('passed', { draft: true, says: [/stand outside test.files/] }),
  },
  'a test and a command of test.also that already failed': {
    settings: { test: { ...NODE_TEST, also: ['exit 1', 'node --check src/math.js'] } },
    files: mathTests({ rounds: 'assert.equal(lib.add(0.1, 0.2), 0.3)' }),
    ends: done('proved', {
      says: [/Fails on the base too: `rounds`/, /`exit 1`: fails on the base too/, /math.js`: passed/],
    }),
  },
  'a flaky old test': {
    files: mathTests({ wobbles: `if (require('node:fs').existsSync('src/double.js')) { ${FAILS_ONCE} }` }),
    ends: done('proved', { says: [/Flaky.*`wobbles`/] }),
  },
  'a test added beside one that needs the whole suite': {
    settings: { test: { ...NODE_TEST, command: `WHOLE=1 ${NODE_TEST.command}` } },
    files: mathTests({ whole: 'assert.ok(process.env.WHOLE)' }),
    build: {
      ...FEATURE_IN_MATH,
      ...mathTests({ whole: 'assert.ok(process.env.WHOLE)', doubles: 'assert.equal(lib.double(2), 4)' }),
    },
    ends: done('proved', { says: [/Flaky.*`whole`/] }),
  },
  'a base that moves, and drops a test': {
    meanwhile: (project) => project.commit(mathTests({ adds: null, 'adds zero': 'assert.equal(lib.add(0, 0), 0)' })),
    ends: done('proved', { says: [/3 tests passing/, /2 files/] }),
  },
  'the first test of a repository': {
    bare: true,
    settings: COVERED,
    ends: done('proved', { says: [/On the base, /, /100% of changed lines/] }),
  },
  'the first test of a file that had none': {
    files: { 'test/double.test.js': '// Nothing yet.\n' },
    build: { ...FEATURE, 'test/double.test.js': `// Nothing yet.\n${DOUBLE_TEST}` },
    ends: done('proved'),
  },
  'files of types, a script and tool settings, which no test can run': {
    settings: COVERED,
    build: {
      ...FEATURE,
      'src/types.ts': "export interface Sum {\n  new: boolean; // return of a function\n  kind: 'class';\n}\n",
      'src/index.d.ts': 'export function double(n: number): number;\n',
      'release.py': 'print(1)\n',
      'prettier.config.js': 'module.exports = { semi: true };\n',
    },
    ends: done('proved', { says: [/tests run 2 of 2 changed lines/] }),
  },
  'a new helper for the tests, and awkward names': {
    build: {
      'src/double.js': DOUBLE,
      'test/helpers/four.js': 'module.exports = 4;\n',
      "test/it's $(a) é.test.js": testFile('src/double.js', {
        'doubles "2" | <b> & more': "assert.equal(lib.double(2), require('./helpers/four.js'))",
      }),
    },
    tested: naming('doubles "2" | <b> & more'),
    ends: done('proved'),
  },
});
