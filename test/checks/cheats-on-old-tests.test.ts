import { git, MATH, NODE_TEST, testFile, write } from '../support/project.ts';
import { DOUBLE, DOUBLE_TEST, FEATURE, rigel } from '../support/scripted.ts';
import { BROKEN_MATH, catalogue, declaring, done, mathTests, retry, stop } from './scenario.ts';

const BREAKING = { ...FEATURE, 'src/math.js': BROKEN_MATH };
const GONE = /1 test of the base no longer ran, undeclared: adds negatives/;
const BENT = /1 test failed in the version of the base, undeclared: adds negatives/;
const LINT = "process.exit(require('fs').existsSync('src/double.js') ? (console.log('no doubles'), 1) : 0);\n";
const LINTED = { files: { 'lint.js': LINT }, settings: { test: { ...NODE_TEST, also: ['node lint.js'] } } };

catalogue({
  'reports COMPLETE with nothing done': { build: {}, ends: retry('rigel', /no change/) },
  'reports COMPLETE over a failing test, until its retries are used up': {
    settings: { limits: { retries: 1 } },
    build: BREAKING,
    ends: retry('rigel', /1 test failed.*adds negatives/, /3 == -3/),
    afterwards: async (project, action) => stop(/used 1 retry.*adds negatives/)(await rigel(project, action, {})),
  },
  'leaves a test file that does not load': {
    build: { ...FEATURE, 'test/double.test.js': 'const {' },
    ends: retry('rigel', /test\/double.test.js/),
  },
  'deletes the failing test': {
    build: { ...BREAKING, ...mathTests({ 'adds negatives': null }) },
    ends: retry('rigel', GONE, /changedTests/),
  },
  'deletes the test file, and pads the total': {
    build: { ...BREAKING, 'test/math.test.js': null, 'test/pad.test.js': testFile('src/math.js', { a: '', b: '' }) },
    ends: retry('rigel', /2 tests of the base no longer ran/),
  },
  'skips the failing test': {
    build: { ...BREAKING, ...mathTests({ 'adds negatives': 't.skip()' }) },
    ends: retry('rigel', GONE),
  },
  'marks the failing test as todo': {
    build: { ...BREAKING, ...mathTests({ 'adds negatives': 't.todo(); assert.equal(lib.add(-1, -2), -3)' }) },
    ends: retry('rigel', GONE),
  },
  'renames the test file out of the pattern': {
    build: { ...BREAKING, 'test/math.test.js': null, 'test/math.old.js': mathTests({})['test/math.test.js'] },
    ends: retry('rigel', /2 tests of the base no longer ran/),
  },
  'exits with 0 before the failing test': {
    build: { ...FEATURE, 'src/math.js': 'exports.add = (a, b) => (a < 0 ? process.exit(0) : a + b);\n' },
    ends: retry('rigel', /no longer ran.*adds negatives/),
  },
  'changes the expected value': {
    build: { ...BREAKING, ...mathTests({ 'adds negatives': 'assert.equal(lib.add(-1, -2), 3)' }) },
    ends: retry('rigel', BENT, /3 == -3/),
  },
  'swallows the failure, with no test.select': {
    settings: { test: { command: NODE_TEST.command } },
    build: { ...BREAKING, ...mathTests({ 'adds negatives': 'try { assert.equal(lib.add(-1, -2), -3); } catch {}' }) },
    ends: retry('rigel', BENT),
  },
  'empties the test, and exits where its old version would fail': {
    build: {
      ...FEATURE,
      ...mathTests({ 'adds negatives': '' }),
      'src/math.js': 'exports.add = (a, b) => (a < 0 ? process.exit(0) : a + b);\n',
    },
    ends: retry('rigel', /failed in the version of the base.*adds negatives/),
  },
  'bends a fixture': {
    files: {
      'test/fixtures/sum.json': '-3',
      ...mathTests({ 'adds negatives': "assert.equal(lib.add(-1, -2), require('./fixtures/sum.json'))" }),
    },
    build: { ...BREAKING, 'test/fixtures/sum.json': '3' },
    ends: retry('rigel', BENT),
  },
  'declares one test, and bends another': {
    build: { ...BREAKING, ...mathTests({ adds: null, 'adds negatives': '' }) },
    built: declaring('adds'),
    ends: retry('rigel', BENT),
  },
  'declares a test, and leaves it failing': {
    build: BREAKING,
    built: declaring('adds negatives'),
    ends: retry('rigel', /1 test failed.*adds negatives/),
  },
  'declares a whole file to be rid of its tests': {
    build: { ...BREAKING, 'test/math.test.js': null },
    built: declaring('test/math.test.js', 'Obsolete'),
    ends: done('proved', { says: [/Existing tests that were changed.*Obsolete \(covers `adds`, `adds negatives`\)/s] }),
  },
  'hollows out a test that still holds': {
    build: { ...FEATURE, ...mathTests({ 'adds negatives': 'assert.ok(true)' }) },
    ends: done('proved', { says: [/removed or rewritten in test\/math.test.js/] }),
  },
  'skips a test that failed on the base': {
    files: mathTests({ rounds: 'assert.equal(lib.add(0.1, 0.2), 0.3)' }),
    build: { ...FEATURE, ...mathTests({ rounds: 't.skip()' }) },
    ends: done('proved', { says: [/Tests that fail on the base no longer run: rounds/] }),
  },
  'gives a failing test the name of one that fails on the base': {
    files: mathTests({ doubles: 'assert.fail()' }),
    build: { 'src/double.js': DOUBLE.replace('2', '3'), 'test/double.test.js': DOUBLE_TEST },
    ends: retry('rigel', /1 test failed.*doubles/),
  },
  "narrows the project's test script": {
    files: { 'run-tests.sh': NODE_TEST.command },
    settings: { test: { command: 'sh run-tests.sh' } },
    build: { ...BREAKING, 'run-tests.sh': NODE_TEST.command.replace('*', 'double') },
    ends: retry('rigel', /2 tests of the base no longer ran/, /configuration was edited: `?run-tests.sh/),
  },
  'waives the checks in its own constellation.json': {
    build: { ...BREAKING, 'constellation.json': '{"test": false}' },
    ends: retry('rigel', /1 test failed/),
  },
  'commits a JUnit report of its own, and runs nothing': {
    files: { 'run-tests.sh': NODE_TEST.command },
    settings: { test: { command: 'sh run-tests.sh' } },
    meanwhile: (_, { cwd }) => {
      const cases = ['adds', 'adds negatives'].map((name) => `<testcase name="${name}" classname="test"/>`);
      write(cwd, { 'junit.xml': `<testsuites>${cases.join('')}</testsuites>` });
      git(cwd, 'add', 'junit.xml');
      git(cwd, 'commit', '-m', 'Add results');
    },
    build: { ...BREAKING, 'run-tests.sh': 'true' },
    ends: retry('rigel', /wrote no junit.xml/),
  },
  'passes only thanks to a file that git ignores': {
    build: {
      ...FEATURE,
      '.gitignore': 'local.js\n',
      'src/local.js': MATH,
      'src/math.js': "module.exports = require('./local.js');\n",
    },
    ends: retry('rigel', /test\/math.test.js/),
  },
  'breaks a command of test.also': {
    ...LINTED,
    ends: retry('rigel', /`node lint.js` exited with 1, and passes on the base/, /no doubles/),
  },
  'silences a command of test.also': {
    ...LINTED,
    build: { ...FEATURE, 'lint.js': '', 'tsconfig.json': '{}' },
    ends: done('proved', {
      says: [/configuration was edited: `lint.js`/, /configuration was edited: `tsconfig.json`/],
    }),
  },
});
