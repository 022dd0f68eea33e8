import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { git, makeProject, NODE_TEST_WITH_COVERAGE, report, write } from '../support/project.ts';
import { FEATURE, playUntil, reach, rigel } from '../support/scripted.ts';
import { BROKEN_MATH, declaring, done, expectToSay, mathTests, naming, retry } from './scenario.ts';

function verifyWith(project, dispatch, block) {
  writeFileSync(dispatch.reportFile, report(block));
  return project.run(['verify', '1', '--json', '--report-file', dispatch.reportFile], { cwd: dispatch.cwd });
}

test('measures uncommitted work, takes declarations from a draft report, and records nothing', async () => {
  const project = await makeProject();
  const dispatch = await reach(project, 'rigel');
  write(dispatch.cwd, { ...FEATURE, ...mathTests({ adds: null }) });
  const state = () => [project.read('board.json'), project.git('for-each-ref'), git(dispatch.cwd, 'status', '--short')];
  const before = state();

  const plain = await project.run(['verify', '1'], { cwd: dispatch.cwd });
  expect(plain.exitCode).toBe(3);
  expectToSay(plain.stdout, /as the board names them:\n- doubles\n.*FAILED: 1 test of the base no longer ran/s);
  const declared = await verifyWith(project, dispatch, { verdict: 'COMPLETE', ...declaring('adds') });
  expect(declared).toMatchObject({
    exitCode: 0,
    json: { ok: true, changedTests: [{ excused: [expect.stringMatching(/(^| > )adds$/)] }] },
  });
  expect((await verifyWith(project, dispatch, { verdict: 'SURE' })).exitCode).toBe(2);

  expect(state()).toEqual(before);
  retry('rigel', /no longer ran/)(await rigel(project, dispatch, {}));
});

test("grades the criteria of a tester's draft, and checks a finished branch again", async () => {
  const project = await makeProject({ settings: { test: NODE_TEST_WITH_COVERAGE } });
  const dispatch = await reach(project, 'polaris');
  const weak = await verifyWith(project, dispatch, { verdict: 'PASS', ...naming('adds') });
  expect(weak).toMatchObject({ exitCode: 3, json: { ok: false, criteria: [{ status: 'passed' }] } });
  done('proved')(await playUntil(project, dispatch), project);

  const again = await project.run(['verify', '1']);
  expect(again.exitCode).toBe(0);
  expectToSay(again.stdout, /Coverage of changed lines: 100%.*AC-01 proved: doubles.*The checks pass/s);
});

test('the board does not believe a result from an environment that the agent chose', async () => {
  const project = await makeProject({
    files: mathTests({ 'adds negatives': 'assert.ok(process.env.LENIENT || lib.add(-1, 0) < 0)' }),
  });
  const dispatch = await reach(project, 'rigel');
  write(dispatch.cwd, { 'src/math.js': BROKEN_MATH });
  expect((await project.run(['verify', '1'], { env: { LENIENT: '1' } })).exitCode).toBe(0);
  retry('rigel', /adds negatives/)(await rigel(project, dispatch, {}));
});

test('is blocked before any work has begun', async () => {
  const project = await makeProject();
  await project.ok('create', '--title', 'Later');
  expect(await project.run(['verify', '1', '--json'])).toMatchObject({
    exitCode: 3,
    json: { error: expect.stringMatching(/not begun/) },
  });
});
