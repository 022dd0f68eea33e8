import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { FORMATS } from '../../scripts/stress/formats.ts';
import { assertReadsSafely } from '../../scripts/stress/fuzzing.ts';
import { Trial } from '../../scripts/stress/trial.ts';
import { aTask } from '../core/bench.ts';
import { BIN, write } from '../support/project.ts';

// Each check of `npm run stress` is shown a fault of the kind that it is there to find.

process.env.CONSTELLATION_BENCH_BIN = BIN;
const { judge } = await import('../../scripts/stress/mishaps.ts');
const { assertNoOrphans, assertNothingInTheWay, outcomeOf } = await import('../../scripts/stress/outcome.ts');
const { assertAllThere } = await import('../../scripts/stress/parts/writers.ts');
const { assertRecovers } = await import('../../scripts/stress/recovery.ts');
const { Sandbox } = await import('../../scripts/stress/sandbox.ts');
const { assertLawful } = await import('../../scripts/stress/walk.ts');

test('a violation is counted, and the run goes on', async () => {
  vi.spyOn(console, 'log').mockImplementationOnce(() => {});
  const trial = new Trial(1, true);
  await trial.attempt('bad', () => Promise.reject(new Error('lost')));
  await trial.attempt('good', () => {});
  expect(trial.violations).toEqual(['bad']);
});

test('writers: a task that is lost, or an id that is given twice', () => {
  const [first, second] = [aTask(), aTask({}, 'TASK-002')];
  expect(() => assertAllThere([first, second], [first])).toThrow('TASK-002');
  expect(() => assertAllThere([first, first], [first, first])).toThrow('twice');
});

test('recovery: each thing that a kill or a mishap could leave wrong', async () => {
  const box = await Sandbox.open();
  onTestFinished(box.close);
  const task = await box.ok('create', '--title', 'Greet');
  const scene = { args: ['show', '1'], before: box.tasks(), commits: [], outcome: outcomeOf(box) };
  const fails = (changes, message) => expect(assertRecovers(box, { ...scene, ...changes })).rejects.toThrow(message);
  await assertRecovers(box, scene);
  await fails({ before: [{ ...task, runs: [{ id: 'TASK-001.r1' }] }] }, 'confirmed and gone: TASK-001.r1');
  await fails({ args: ['show', '2'] }, 'exited with 2');
  await fails({ outcome: { ...scene.outcome, tasks: [{ ...scene.outcome.tasks[0], retries: {} }] } }, 'retries');
  write(box.root, { 'board.json.123': '' });
  await fails({}, 'board.json.123');
  expect(() => assertNoOrphans(box, [box.git('commit-tree', 'HEAD^{tree}', '-m', 'Loose')])).toThrow('orphaned');
  mkdirSync(join(box.root, '.git/worktrees/half'), { recursive: true });
  expect(() => assertNothingInTheWay(box)).toThrow('half-made');
  write(box.root, { '.git/config.lock': '' });
  expect(() => assertNothingInTheWay(box)).toThrow('config.lock');
  write(box.root, { 'board.json': '{' });
  await fails({}, 'list exited with 2');
});

test.each([
  ['no JSON', '', 'Error: ENOSPC\n    at write'],
  ['no cause', '{"error":"It failed","hint":"Try again."}', ''],
  ['talk of a bug', '{"error":"No space","hint":"This may be a bug."}', ''],
])('damage: a refusal with %s', (_, stdout, stderr) => {
  expect(() => judge({ exitCode: 1, stdout, stderr }, /space/)).toThrow('not clear');
});

test('sequences: a state that is skipped, or a run that is doubled', () => {
  const run = { item: 'TASK-001', agent: 'vega', status: 'open' };
  const after = (changes, verb) => () => assertLawful(aTask(), { ...aTask(), ...changes }, [verb]);
  expect(after({ state: 'developing' }, 'pipeline')).toThrow('reached without vega deneb');
  expect(after({ state: 'validating', runs: [{ ...run, verdict: 'READY' }] }, 'move')).toThrow('move went');
  expect(after({ state: 'planned', runs: [run, run] }, 'pipeline')).toThrow('doubled');
});

describe('readers', () => {
  test.each([
    ['reports', '```verdict\n{"verdict": "APPROVED", "criteria": {"AC-01": "met"}}\n```'],
    ['JUnit', '<testsuite><testcase name="bad"/></testsuite>'],
    ['coverage', 'SF:src/a.js\nDA:2,1\nend_of_record'],
    ['imports', '{"id": "a-1", "title": "Open", "status": "closed"}'],
  ])('%s: good news is seen for a pass, and each sample is read as bad news', (name, good) => {
    const format = FORMATS[name];
    expect(() => assertReadsSafely(format, good)).toThrow('a false pass');
    for (const sample of format.samples) expect(assertReadsSafely(format, sample.replace(/[«»]/g, ''))).toBe('read');
  });

  test('a crash, or a stall', () => {
    expect(() => assertReadsSafely({ ...FORMATS.JUnit, passes: (text) => text.no.such }, '')).toThrow('a crash');
    vi.spyOn(process, 'cpuUsage').mockReturnValueOnce({}).mockReturnValueOnce({ user: 9e6, system: 0 });
    expect(() => assertReadsSafely(FORMATS.JUnit, '')).toThrow('a stall');
  });
});
