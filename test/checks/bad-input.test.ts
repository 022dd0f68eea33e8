import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, NODE_TEST, NODE_TEST_WITH_COVERAGE, write } from '../support/project.ts';
import { DOUBLE, FEATURE, reach, rigel } from '../support/scripted.ts';
import { blocked, catalogue, done, inHome, mathTests, retry } from './scenario.ts';

// After the tests, the command runs two scripts that can spoil its reports: the branch's own, and the machine's.
const MACHINE = inHome('machine.sh');
const SPOILABLE = {
  files: { 'after.sh': '' },
  settings: {
    limits: { retries: 20 },
    setup: `test ! -e broken && test ! -e ${inHome('offline')}`,
    test: {
      ...NODE_TEST_WITH_COVERAGE,
      command: `${NODE_TEST_WITH_COVERAGE.command}; . ./after.sh; test ! -e ${MACHINE} || . ${MACHINE}`,
    },
  },
};
const cut = (file, bytes) => `node -e "fs.truncateSync('${file}', ${bytes})"`;
const BAD_JUNIT = [
  ['rm junit.xml', /wrote no junit.xml/],
  [': > junit.xml', /junit.xml is empty/],
  [cut('junit.xml', 90), /junit.xml is cut off/],
  [cut('junit.xml', 2 ** 28), /junit.xml is over the limit of 200 MB/],
  ["echo '<testsuites/>' > junit.xml", /no test ran/],
  ['exit 7', /exited with 7, and no failing test explains that/],
];
const BAD_LCOV = [
  ['rm lcov.info', /wrote no lcov.info/],
  [': > lcov.info', /lcov.info is empty/],
  [cut('lcov.info', 30), /lcov.info is cut off/],
  [cut('lcov.info', 2 ** 28), /lcov.info is over the limit of 200 MB/],
];

test('a test whose class name is too long to be a file name counts like any other', async () => {
  const junit = `<testsuite><testcase classname="test_${'long '.repeat(60)}" name="passes"/></testsuite>`;
  const project = await makeProject({ settings: { test: { command: `echo '${junit}' > junit.xml` } } });
  expect(await rigel(project, await reach(project, 'rigel'))).toMatchObject({ action: 'spawn', agent: 'altair' });
});

test("a report or a set-up that the branch spoils is Rigel's retry, and never a pass", async () => {
  const project = await makeProject(SPOILABLE);
  let action = await reach(project, 'rigel');
  const spoilers = [...BAD_JUNIT, ...BAD_LCOV].map(([line, reason]) => [{ 'after.sh': line }, reason]);
  for (const [index, [files, reason]] of [...spoilers, [{ broken: '' }, /the set-up .* exited with 1/]].entries()) {
    action = await rigel(project, action, { ...FEATURE, ...files });
    expect(action).toMatchObject({ agent: 'rigel', cycle: index + 1, reason: expect.stringMatching(reason) });
  }
});

test('a JUnit report or a set-up that the machine spoils is blocked, spends no retry, and loses no report', async () => {
  const project = await makeProject(SPOILABLE);
  const dispatch = await reach(project, 'rigel');
  for (const [line, error] of BAD_JUNIT) {
    write(project.home, { 'machine.sh': line });
    blocked(error)(await rigel(project, dispatch));
  }
  write(project.home, { 'machine.sh': null, offline: '' });
  blocked(/the set-up .* exited with 1/)(await project.shell(dispatch.next));

  rmSync(join(project.home, 'offline'));
  expect(await project.act('pipeline', '1', '--exec')).toMatchObject({ action: 'spawn', agent: 'altair' });
  expect((await project.ok('show', '1')).runs.map(({ agent }) => agent)).toEqual(['vega', 'deneb', 'rigel', 'altair']);
});

catalogue({
  'a coverage report that the machine spoils': {
    ...SPOILABLE,
    meanwhile: (project) => write(project.home, { 'machine.sh': ': > lcov.info' }),
    ends: blocked(/no coverage report, on the base either.*lcov.info is empty/),
    afterwards: async (project) => {
      write(project.home, { 'machine.sh': null });
      done('proved')(await project.act('pipeline', '1', '--exec'), project);
    },
  },
  'a suite that hangs on the branch': {
    // The base only writes a report, so that it cannot be late on a busy machine.
    files: { 'run.sh': 'echo \'<testsuites><testcase name="a"/></testsuites>\' > junit.xml' },
    settings: { test: { command: 'sh run.sh', timeoutSeconds: 2 } },
    build: { 'run.sh': 'sleep 600' },
    ends: retry('rigel', /did not finish within test.timeoutSeconds/),
  },
  'a suite that hangs on the base too': {
    settings: { test: { command: 'sleep 600', timeoutSeconds: 0.2 } },
    ends: blocked(/on the base either.*did not finish/),
  },
  'a set-up that fails once, by chance': {
    settings: { setup: `case $PWD in *.checks) test ! -e src/double.* || ! mkdir ${inHome('once')};; esac` },
    ends: done('proved'),
  },
  'a test.select that does not work': {
    settings: { test: { ...NODE_TEST, select: 'exit 9 # {files}' } },
    ends: blocked(/test.select does not work/),
  },
  'no test at all, in a repository that had none': {
    bare: true,
    build: { 'src/double.js': DOUBLE },
    ends: retry('rigel', /No test ran, and the base has none either/),
  },
  'a machine that breaks an old test after the base was measured': {
    files: mathTests({ online: `assert.ok(!require('node:fs').existsSync('${inHome('offline')}'))` }),
    build: { ...FEATURE, 'src/double.js': DOUBLE.replace('2', '3') },
    ends: retry('rigel', /doubles/),
    afterwards: async (project, action) => {
      write(project.home, { offline: '' });
      blocked(/the machine has changed: online/)(await rigel(project, action));
    },
  },
});

test('where no test file loads, on the base either, the answer is blocked', async () => {
  const project = await makeProject({ files: { 'test/math.test.js': "require('not-installed');\n" } });
  blocked(/no test file loads/)(await rigel(project, await reach(project, 'rigel'), { 'src/more.js': '\n' }));
});
