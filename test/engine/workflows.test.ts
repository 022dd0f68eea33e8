import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { git, MATH_TESTS, makeProject, testFile, write } from '../support/project.ts';
import { altair, FEATURE, rigel } from '../support/scripted.ts';

describe('quick', () => {
  const mapped = { tests: { 'AC-01': ['doubles'] } };

  async function begin() {
    const project = await makeProject();
    await project.ok('create', '--title', 'Add double', '--workflow', 'Quick', '--criterion', 'double(2) is 4');
    return { project, first: await project.act('pipeline', '1', '--exec') };
  }

  test('two scripted agents give the same proof, and an unmapped criterion or a rejection is a retry', async () => {
    const { project, first } = await begin();
    expect(first).toMatchObject({ agent: 'rigel', prompt: expect.stringContaining('"tests": {"AC-01"') });
    const unmapped = await rigel(project, first);
    expect(unmapped).toMatchObject({ action: 'retry', agent: 'rigel', reason: expect.stringContaining('AC-01') });
    const review = await rigel(project, unmapped, FEATURE, mapped);
    expect((await project.ok('show', '1')).state).toBe('review');
    const again = await altair(project, review, { verdict: 'REJECTED' });
    expect(again).toMatchObject({ agent: 'rigel', cycle: 2, model: 'standard' });
    const done = await altair(project, await rigel(project, again, FEATURE, mapped));
    expect(done).toMatchObject({ action: 'all-done', pr: { draft: false } });
    expect(await project.ok('show', '1')).toMatchObject({ state: 'human-test', criteria: [{ status: 'proved' }] });
  });

  test('a test that passes without the change is sent back once, and then makes a draft', async () => {
    const { project, first } = await begin();
    const weak = { tests: { 'AC-01': ['adds'] } };
    const retry = await rigel(project, first, FEATURE, weak);
    expect(retry.action).toBe('retry');
    expect((await altair(project, await rigel(project, retry, {}, weak))).pr.draft).toBe(true);
  });

  test('a commit that comes after the approval is measured and reviewed again', async () => {
    const { project, first } = await begin();
    const files = {
      ...FEATURE,
      'src/key.js': `exports.key = '${['ghp', 'aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1Ab'].join('_')}';\n`,
    };
    expect((await altair(project, await rigel(project, first, files, mapped))).action).toBe('stop');
    git(first.cwd, 'rm', 'src/key.js');
    git(first.cwd, 'commit', '--amend', '--no-edit');
    const review = await project.act('resume', '1');
    expect(review).toMatchObject({ action: 'spawn', agent: 'altair' });
    expect((await altair(project, review)).action).toBe('all-done');
  });

  test('it needs criteria, and has no planning states', async () => {
    const project = await makeProject();
    expect((await project.run(['create', '--title', 'a', '--workflow', 'quick'])).exitCode).toBe(2);
    await project.ok('create', '--title', 'a', '--workflow', 'quick', '--criterion', 'c');
    expect((await project.run(['move', '1', 'planned'])).exitCode).toBe(3);
    expect((await project.ok('move', '1', 'developing')).state).toBe('developing');
  });
});

describe('mission', () => {
  const finding = (severity, text) => ({ findings: [{ severity, where: 'src/a.js:1', text }] });

  async function begin(subtasks, settings = { test: false }) {
    const project = await makeProject({ settings });
    await project.ok('create', '--title', 'The feature');
    for (const [index, flags] of subtasks.entries())
      await project.ok('create', '--parent', '1', '--title', `Part ${index + 1}`, ...flags);
    return { project, first: await project.act('mission', '1') };
  }

  const scout = (project, dispatch) =>
    project.answer(dispatch, { verdict: 'COMPLETE' }, { prose: `Facts for ${dispatch.task}.` });
  const work = (project, dispatch, files = { [`${dispatch.run}.txt`]: 'work' }) => rigel(project, dispatch, files);

  async function review(project, { dispatches }, inspector = {}, analyst = {}) {
    expect(dispatches.map(({ agent }) => agent)).toEqual(['inspector', 'analyst']);
    const first = await project.answer(dispatches[0], { verdict: 'APPROVED', ...inspector });
    expect(first).toMatchObject({ action: 'wait', waitingFor: [dispatches[1].run] });
    return project.answer(dispatches[1], { verdict: 'APPROVED', ...analyst });
  }

  test('takes unblocked subtasks by priority, each with fresh scripted agents, and logs warnings', async () => {
    const { project, first } = await begin([
      ['--priority', 'low'],
      ['--priority', 'critical', '--after', '1-1'],
      ['--priority', 'high'],
    ]);
    const order = [];
    let action = first;
    while (action.agent === 'scout') {
      order.push(action.task);
      const worker = await scout(project, action);
      expect(worker.prompt.match(/Facts for \S+/g)).toEqual([`Facts for ${action.task}.`]);
      expect(worker.prompt).toContain('TASK-001: The feature');
      action = await review(project, await work(project, worker), {}, finding('warning', `Mind ${action.task}`));
    }
    expect(order).toEqual(['TASK-001-03', 'TASK-001-01', 'TASK-001-02']);
    expect(action).toMatchObject({ action: 'all-done', summary: { tasks: 3 } });
    expect(readFileSync(action.pr.bodyFile, 'utf8').match(/Mind TASK/g)).toHaveLength(3);
    expect(project.git('diff', '--name-only', 'main', action.pr.branch).split('\n')).toHaveLength(3);
  });

  test("the checks follow each worker, and guard an earlier subtask's tests", async () => {
    const { project, first } = await begin([[], []], {});
    const second = await review(project, await work(project, await scout(project, first), FEATURE));
    const worker = await scout(project, second);
    const retry = await work(project, worker, {
      'test/double.test.js': null,
      'test/math.test.js': testFile('src/math.js', { ...MATH_TESTS, more: 'assert.ok(lib)' }),
    });
    expect(retry).toMatchObject({
      action: 'retry',
      agent: 'worker',
      task: 'TASK-001-02',
      reason: expect.stringContaining('doubles'),
    });
    expect((await review(project, await work(project, retry, FEATURE))).action).toBe('all-done');
  });

  test('one rejection retries the worker with both reviews, and nothing unapproved is merged', async () => {
    const { project, first } = await begin([[]]);
    const reviews = await work(project, await scout(project, first));
    const retry = await review(
      project,
      reviews,
      { verdict: 'REJECTED', ...finding('blocker', 'half is missing') },
      finding('warning', 'a poor name'),
    );
    expect(retry).toMatchObject({
      action: 'retry',
      agent: 'worker',
      cycle: 1,
      prompt: expect.stringMatching(/half is missing[\s\S]*a poor name/),
    });
    expect(project.git('diff', '--name-only', 'main', 'constellation/TASK-001')).toBe('');
  });

  test.each([
    ['a critical finding', 'critical', 3],
    ['the last retry', 'blocker', 0],
  ])('%s files one bug and stops; it closes once the subtask is merged', async (_, severity, retries) => {
    const { project, first } = await begin([[]], { test: false, limits: { retries } });
    const fail = async (worker) => review(project, await work(project, worker), {}, finding(severity, 'an injection'));
    expect(await fail(await scout(project, first))).toMatchObject({
      action: 'stop',
      reason: expect.stringContaining('TASK-001-02'),
    });
    expect((await fail(await project.act('resume', '1'))).action).toBe('stop');
    expect((await project.ok('show', '1')).subtasks).toMatchObject([
      { state: 'developing' },
      { title: 'Bug: Part 1', description: expect.stringContaining('an injection') },
    ]);
    const done = await review(project, await work(project, await project.act('resume', '1')));
    expect(done).toMatchObject({ action: 'all-done', summary: { tasks: 1 } });
    expect((await project.ok('show', '1-2')).state).toBe('done');
  });

  test('a conflict with the base at the end goes to a worker, whose work is reviewed', async () => {
    const { project, first } = await begin([[]]);
    const reviews = await work(project, await scout(project, first), { 'notes.txt': 'ours\n' });
    project.commit({ 'notes.txt': 'theirs\n' });
    const retry = await review(project, reviews);
    expect(retry).toMatchObject({ action: 'retry', agent: 'worker', task: 'TASK-001' });
    write(retry.cwd, { 'notes.txt': 'both\n' });
    expect((await review(project, await work(project, retry))).action).toBe('all-done');
  });

  test('after an edit, a worker sees to the change once the subtasks are in', async () => {
    const { project, first } = await begin([[]]);
    await work(project, await scout(project, first));
    await project.ok('edit', '1', '--desc', 'Something else');
    const worker = await review(project, await project.act('mission', '1'));
    expect(worker).toMatchObject({
      agent: 'worker',
      task: 'TASK-001',
      prompt: expect.stringContaining('changed the task'),
    });
    expect((await review(project, await work(project, worker))).action).toBe('all-done');
  });

  test("a person's commit on the feature's branch is reviewed too", async () => {
    const { project, first } = await begin([[]]);
    git(join(project.root, (await project.ok('show', '1')).worktree), 'commit', '--allow-empty', '-m', 'By hand');
    const whole = await review(project, await work(project, await scout(project, first)));
    expect(whole.dispatches[0].task).toBe('TASK-001');
    expect((await review(project, whole)).action).toBe('all-done');
  });

  test('a half-built mission holds back what comes after it, even if its branch is merged', async () => {
    const { project, first } = await begin([[], []]);
    await review(project, await work(project, await scout(project, first)));
    project.git('merge', 'constellation/TASK-001');
    await project.ok('create', '--title', 'Later', '--after', '1');
    expect((await project.act('pipeline', '2', '--exec')).action).toBe('blocked');
  });

  test('a task without subtasks, or one that has begun another workflow, is refused', async () => {
    const project = await makeProject();
    await project.ok('create', '--title', 'a');
    expect((await project.run(['mission', '1'])).exitCode).toBe(2);
    await project.ok('move', '1', 'planned');
    expect(await project.act('mission', '1')).toMatchObject({ action: 'blocked' });
  });
});
