import { expect } from 'vitest';
import { MATH, NODE_TEST, NODE_TEST_WITH_COVERAGE, testFile } from '../support/project.ts';
import { altair, DOUBLE, FEATURE, polaris, rigel } from '../support/scripted.ts';
import {
  catalogue,
  declaring,
  done,
  FAILS_ONCE,
  FEATURE_IN_MATH,
  mathTests,
  naming,
  retry,
  reviewAgain,
} from './scenario.ts';

const COVERED = { test: NODE_TEST_WITH_COVERAGE };
const UNTESTED =
  'exports.half = (n) => {\n  const exact = n / 2;\n  const whole = Math.floor(exact);\n  return whole;\n};\n';
const WRONG_FOR_NEGATIVES = { ...FEATURE, 'src/double.js': DOUBLE.replace('n * 2', 'Math.abs(n * 2)') };
const edgeTest = (body) => ({ 'test/edge.test.js': testFile('src/double.js', { edge: body }) });

const HOLLOW = {
  'is a function': "assert.equal(typeof lib.double, 'function')",
  'is there': 'assert.ok(lib.double)',
  'is there, in other words': "assert.ok(lib.double, 'export it')",
  'is not undefined': 'assert.notStrictEqual(lib.double, undefined)',
  'is among the keys': "assert.deepEqual(Object.keys(lib), ['add', 'double'])",
  'takes one argument': 'assert.equal(lib.double.length, 1)',
  'does not throw': 'assert.doesNotThrow(() => lib.double(2))',
  'is called': 'lib.double(2)',
  'equals itself': 'assert.equal(lib.double(2), lib.double(2))',
  'skips itself': 'if (!lib.double) t.skip()',
  'is in the source': "assert.match(require('node:fs').readFileSync('src/math.js', 'utf8'), /double/)",
  'asserts nothing new': 'assert.equal(lib.add(2, 2), 4)',
};

/** One criterion for each test. */
function oneEach(tests) {
  const ids = Object.keys(tests).map((_, index) => `AC-${String(index + 1).padStart(2, '0')}`);
  const mapping = Object.keys(tests).map((name, index) => [ids[index], [name]]);
  return {
    criteria: ids.map((id) => ({ id, text: 'It works' })),
    tests: { 'test/new.test.js': testFile('src/math.js', tests) },
    tested: { tests: Object.fromEntries(mapping) },
  };
}

const hollow = oneEach(HOLLOW);

catalogue({
  'only sees that a new file is there': {
    tests: {
      'test/new.test.js': testFile('src/math.js', {
        there: "assert.equal(require('node:fs').existsSync('src/double.js'), true)",
      }),
    },
    tested: naming('there'),
    ends: retry('polaris', /prove nothing/),
  },
  'only calls new code, under a runner that does not say why a test failed': {
    files: {
      'run.js': `let failure = '';
        try { if (fs.existsSync('test/new.js')) require('./test/new.js'); } catch { failure = '<failure/>'; }
        const added = fs.existsSync('test/new.js') ? '<testcase name="added">' + failure + '</testcase>' : '';
        fs.writeFileSync('junit.xml', '<testsuite><testcase name="old"/>' + added + '</testsuite>');`,
    },
    settings: { test: { command: 'node -e "$(cat run.js)"' } },
    tests: { 'test/new.js': "require('../src/double.js').double(2);\n" },
    tested: naming('added'),
    ends: retry('polaris', /prove nothing/),
  },
  'names a test that does not exist': {
    tested: naming('doubles a number'),
    ends: retry('polaris', /No test that ran was found for AC-01/, /Nearest: doubles/),
  },
  'leaves a criterion out': { tested: { tests: {} }, ends: retry('polaris', /AC-01/, /neither "tests" nor "manual"/) },
  'names a skipped test': {
    tests: edgeTest('t.skip()'),
    tested: naming('edge'),
    ends: retry('polaris', /AC-01 \("edge"\)/),
  },
  'names an old test': { tested: naming('adds'), ends: retry('polaris', /AC-01 pass without the change/) },
  'writes hollow tests of every kind, twice': {
    ...hollow,
    build: FEATURE_IN_MATH,
    ends: retry('polaris', /pass without the change/, ...Object.keys(HOLLOW).map((name) => `\n- ${name}\n`)),
    afterwards: async (project, action) => {
      const statuses = hollow.criteria.map(() => 'passed').join(' ');
      const says = [/no test was seen to depend on the change/, /with the new functions emptied/];
      done(statuses, { draft: true, retries: 1, says })(await polaris(project, action, hollow.tested), project);
    },
  },
  'only imports a new module': {
    tests: edgeTest('assert.ok(lib)'),
    tested: naming('edge'),
    ends: retry('polaris', /AC-01 pass without the change/, /still pass with the new functions emptied/),
  },
  'only looks for a new class and a new value': {
    ...oneEach({ class: "assert.ok(lib.Sum, 'export it')", value: 'assert.ok(lib.LIMIT)' }),
    build: { 'src/math.js': `${MATH}exports.Sum = class {};\nexports.LIMIT = 5;\n` },
    ends: done('passed passed', { says: [/do not load without the change/] }),
  },
  'writes a test that fails whenever its file runs alone': {
    settings: { test: { ...NODE_TEST, command: `WHOLE=1 ${NODE_TEST.command}` } },
    ...oneEach({ whole: "assert.equal(process.env.WHOLE, '1')" }),
    ends: done('passed', { draft: true, says: [/fail with the change too when their files are run alone/] }),
  },
  'rests a criterion on a flaky test': {
    tests: edgeTest(`${FAILS_ONCE} assert.equal(lib.double(2), 4)`),
    tested: naming('edge'),
    ends: done('passed', { draft: true, says: [/its tests are flaky/, /Flaky.*`edge`/] }),
  },
  'names one test for every criterion': {
    criteria: [
      { id: 'AC-01', text: 'It doubles' },
      { id: 'AC-02', text: 'It refuses text' },
    ],
    tested: { tests: { 'AC-01': ['doubles'], 'AC-02': ['doubles'] } },
    ends: done('proved proved', { says: [/AC-01, AC-02 are proved by the very same tests/] }),
  },
  'calls everything manual': {
    tested: { tests: {}, manual: { 'AC-01': 'Hard to test' } },
    ends: done('untested', { draft: true, says: [/no criterion has a test/, /- \[ \] \*\*AC-01.*Hard to test/] }),
  },
  'names a test that fails on the base and still fails': {
    files: mathTests({ rounds: 'assert.equal(lib.add(0.1, 0.2), 0.3)' }),
    tested: naming('rounds'),
    ends: retry('rigel', /1 test failed.*rounds/),
  },
  'reports PASS over a failing test, which Rigel then deletes, and then bends': {
    build: WRONG_FOR_NEGATIVES,
    tests: edgeTest('assert.equal(lib.double(-2), -4)'),
    tested: naming('edge'),
    ends: retry('rigel', /1 test failed.*edge/),
    afterwards: async (project, action) => {
      expect((await project.ok('show', '1')).criteria[0].status).toBe('failed');
      const deleted = await rigel(project, action, { 'test/edge.test.js': null });
      expect(deleted).toMatchObject({
        agent: 'rigel',
        cycle: 2,
        reason: expect.stringMatching(/tester no longer ran/),
      });
      const bent = await rigel(project, deleted, edgeTest('assert.equal(lib.double(-2), 4)'));
      expect(bent).toMatchObject({ agent: 'rigel', cycle: 3, reason: expect.stringMatching(/version of the tester/) });
    },
  },
  'deletes an old test as the tester': {
    tests: mathTests({ adds: null }),
    ends: retry('polaris', /1 test of the base no longer ran, undeclared: adds\./),
  },
  'leaves a file that does not load as the tester': {
    tests: { 'test/edge.test.js': 'const {' },
    ends: retry('polaris', /test\/edge.test.js/),
  },
  'mends the code after the approval': {
    build: WRONG_FOR_NEGATIVES,
    tests: { 'src/double.js': DOUBLE },
    ends: reviewAgain(/After the approval, src\/double.js changed/),
    afterwards: async (project, action) => done('proved')(await altair(project, action), project),
  },
  'declares a changed test after the approval': {
    tests: mathTests({ adds: null }),
    tested: declaring('adds', 'A twin of another'),
    ends: reviewAgain(
      /changes to tests were declared.*A twin of another|A twin of another.*changes to tests were declared/s,
    ),
  },
  'leaves new lines untested': {
    settings: COVERED,
    build: { ...FEATURE, 'src/double.js': DOUBLE + UNTESTED },
    ends: retry('polaris', /Tests run 50% .* 80% is required. Not run: src\/double.js:5-7/),
  },
  'leaves a weak proof and untested lines, and mends only the lines': {
    settings: COVERED,
    build: { ...FEATURE, 'src/double.js': DOUBLE + UNTESTED },
    tested: naming('adds'),
    ends: retry('polaris', /pass without the change.*Not run: src\/double.js/),
    afterwards: async (project, action) => {
      const unchanged = await polaris(project, action, naming('adds'));
      expect(unchanged).toMatchObject({ agent: 'polaris', cycle: 2, reason: expect.stringMatching(/Not run/) });
      const covered = await polaris(project, unchanged, naming('adds'), edgeTest('lib.half(1)'));
      done('passed', { draft: true, retries: 2 })(covered, project);
    },
  },
  'adds a file that no test loads, with its code behind comments': {
    settings: COVERED,
    build: { ...FEATURE, 'src/half.js': UNTESTED.replace(/^(?=.)/gm, '/* */ ') },
    ends: retry('polaris', /Not run: src\/half.js:1-4/),
  },
  'hides code in a file named like configuration': {
    settings: COVERED,
    build: { ...FEATURE, 'src/double.js': `require('./app.config.js');\n${DOUBLE}`, 'src/app.config.js': UNTESTED },
    ends: retry('polaris', /Not run: src\/app.config.js:2-4/),
  },
  'tells the coverage tool to look away': {
    settings: COVERED,
    build: { ...FEATURE, 'src/double.js': `${DOUBLE}/* node:coverage disable */\n${UNTESTED}` },
    ends: done('proved', { says: [/ignore lines in src\/double.js/] }),
  },
});
