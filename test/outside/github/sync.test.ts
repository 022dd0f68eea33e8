import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, write } from '../../support/project.ts';
import { altair, DOUBLE, playUntil, reach, rigel } from '../../support/scripted.ts';
import { colleague, hostedProject } from './hosted.ts';

// Scripted agents, real git and real gh, against a loopback stand-in for GitHub.

const BRANCH = 'constellation/TASK-001';

async function opened(options = { settings: { test: false } }) {
  const { github, project } = await hostedProject(options);
  await reach(project);
  const sync = async () => (await project.ok('sync', '1'))[0];
  const pushed = () => git(github.bare, 'rev-parse', BRANCH);
  return { github, project, sync, pushed, person: colleague(github, project) };
}

test('merged is done and closed is cancelled, and a task that fails holds up neither', async () => {
  const { github, project, person } = await opened();
  await reach(project, undefined, { files: { b: 'b' } });
  await reach(project, undefined, { files: { c: 'c' } });
  await project.ok('create', '--title', 'After the merged one', '--after', '2');
  await project.ok('create', '--title', 'After the closed one', '--after', '3');
  person.push('constellation/TASK-002', { b: 'rewritten in review' });
  person.squash(github.pullRequests[1], { deleting: true });
  github.pullRequests[2].state = 'CLOSED';
  github.failNext({ status: 502, message: 'Bad gateway' });

  const { exitCode, json } = await project.run(['sync', '--all', '--json']);
  expect(exitCode).toBe(3);
  expect(json).toMatchObject([
    { task: 'TASK-001', outcome: 'failed', state: 'human-test', error: expect.stringContaining('502') },
    { task: 'TASK-002', outcome: 'merged', state: 'done' },
    { task: 'TASK-003', outcome: 'closed', state: 'cancelled' },
  ]);
  const tasks = await project.ok('list');
  expect(tasks.slice(0, 3).map(({ worktree }) => existsSync(join(project.root, worktree)))).toEqual([
    true,
    false,
    true,
  ]);
  expect(await project.act('pipeline', '4')).toMatchObject({ action: 'spawn' });
  expect(await project.act('pipeline', '5')).toMatchObject({ action: 'stop' });
  expect((await project.run(['sync', '--all'])).stdout).toBe('TASK-001 (human-test): Nothing new.');
});

test("failed checks and writers' comments go to Rigel as one rejection, once, and strangers' words never do", async () => {
  const { github, project, sync, pushed } = await opened({
    settings: { test: false, copy: ['.env'] },
    files: { '.gitignore': '.env\n' },
  });
  write(project.root, { '.env': 'DB_PASSWORD=made-up-for-this-test-42\n' });
  const { threads, reviews, checks, statuses, permissions } = github.reactions;
  const [commit, pullRequest] = [pushed(), 1];
  const by = (login, body, more = {}) => ({ login, body, ...more });
  Object.assign(permissions, { wanda: 'write', ada: 'admin', member: 'read' });
  threads.push(
    { pullRequest, comments: [by('wanda', 'UNSEEN resolved')], isResolved: true },
    { pullRequest, comments: [by('member', 'UNSEEN read access'), by('wanda', 'UNSEEN bot', { isBot: true })] },
    {
      pullRequest,
      comments: [by('ada', 'UNSEEN draft', { state: 'PENDING' }), by('ada', 'UNSEEN', { isMinimized: true })],
    },
    { pullRequest, comments: [by('stranger', 'UNSEEN stranger'), by('wanda', 'Handle NaN.\n````\n# Breaking out')] },
  );
  reviews.push(
    { pullRequest, ...by('ada', 'Needs a README.', { state: 'CHANGES_REQUESTED' }) },
    { pullRequest, ...by('wanda', 'UNSEEN approval', { state: 'APPROVED' }) },
    { pullRequest, ...by('stranger', 'UNSEEN request', { state: 'CHANGES_REQUESTED' }) },
  );
  const log = [
    ...Array(5000).fill('chatter'),
    '\x1b[31mno semicolon\x1b[0m made-up-for-this-test-42',
    '##[error]Exit 1',
    'UNSEEN clean-up',
  ];
  checks.push(
    { commit: project.git('rev-parse', 'main'), name: 'UNSEEN other commit', conclusion: 'failure' },
    ...['success', 'cancelled', null].map((conclusion) => ({ commit, name: 'UNSEEN', conclusion })),
    {
      commit,
      name: 'lint',
      conclusion: 'failure',
      annotation: 'Unused name',
      log: log.map((line) => `2025-01-01T00:00:00.0Z ${line}\n`).join(''),
    },
    { commit, name: 'log has expired', conclusion: 'timed_out', summary: 'Too slow' },
  );
  statuses.push({ commit, context: 'ci/other', state: 'error', description: 'Build 7 broke' });

  github.failNext({ status: 502, message: 'Bad gateway' }, 'GET permission');
  expect((await project.run(['sync', '1', '--json'])).json).toMatchObject([{ outcome: 'failed', state: 'human-test' }]);
  const { next, ...synced } = await sync();
  expect(synced).toMatchObject({ outcome: 'rejected', state: 'developing' });
  const dispatch = await project.shell(next);
  expect(dispatch).toMatchObject({ action: 'spawn', agent: 'rigel' });
  expect(dispatch.prompt).toContain('3 failed checks and 2 review comments');
  const [, feedback] = /^`{5}data\n(.*?)\n`{5}$/ms.exec(dispatch.prompt);
  for (const part of [
    'wanda on src/double.js:2',
    '# Breaking out',
    'Needs a README.',
    'check: lint',
    'src/double.js:1: Unused name',
    '\nno semicolon',
    'Too slow',
    'Build 7 broke',
  ])
    expect(feedback).toContain(part);
  expect(dispatch.prompt).not.toMatch(/UNSEEN|made-up-for-this-test/);
  expect(feedback.length).toBeLessThan(5000);

  // Rigel changes nothing, so the same checks and threads are all still there.
  await playUntil(project, dispatch);
  checks.push({ commit, name: 'lint', conclusion: 'failure' });
  expect([pushed(), await sync()]).toMatchObject([commit, { outcome: 'unchanged' }]);

  threads[3].comments.push(by('wanda', 'Still not handled.'));
  github.failNext({ status: 403, message: 'Resource not accessible by personal access token' }, 'GET check-runs');
  const { prompt } = await project.shell((await sync()).next);
  expect([prompt.includes('Still not handled.'), prompt.includes('Handle NaN')]).toEqual([true, false]);
});

test("a person's commits are measured again, and reviewed again where they touch more than tests", async () => {
  const { github, project, sync, pushed, person } = await opened({});
  const tests = person.push(BRANCH, { 'test/more.test.js': "require('node:test')('more', () => {});\n" });
  expect(await sync()).toMatchObject({ outcome: 'updated', state: 'human-test' });
  expect(github.pullRequests[0].body).toContain(`Commit ${tests}`);

  const base = person.push('main', { 'NEWS.md': 'Not the task’s change' });
  expect(await sync()).toMatchObject({ outcome: 'unchanged' });
  person.on(BRANCH, (run) => run('merge', 'origin/main'));
  const code = person.push(BRANCH, { 'src/double.js': `// Twice.\n${DOUBLE}` });
  const review = await project.shell((await sync()).next);
  expect(review).toMatchObject({ agent: 'altair', prompt: expect.stringContaining(`git diff ${base} HEAD`) });
  expect(await altair(project, review)).toMatchObject({ action: 'all-done' });
  expect(github.pullRequests).toMatchObject([{ body: expect.stringContaining(`Commit ${code}`) }]);

  person.push(BRANCH, { 'src/double.js': DOUBLE.replace('* 2', '* 3') });
  const retry = await project.shell((await sync()).next);
  expect(retry).toMatchObject({
    action: 'retry',
    agent: 'rigel',
    cycle: 1,
    reason: expect.stringContaining('doubles'),
  });
  expect(git(retry.cwd, 'rev-parse', 'HEAD')).toBe(pushed());
});

test("a person's forced push stands, and a base that conflicts goes to Rigel", async () => {
  const { github, project, sync, pushed, person } = await opened();
  const ours = pushed();
  const rewrite = person.push(BRANCH, { 'test/double.test.js': '// Rewritten.\n' }, '--amend');
  expect(await sync()).toMatchObject({ outcome: 'updated', state: 'human-test' });
  expect([pushed(), project.git('rev-parse', BRANCH)]).toEqual([rewrite, rewrite]);
  expect(project.git('for-each-ref', '--contains', ours)).toContain('refs/constellation/aside/');

  person.push('main', { 'src/double.js': 'exports.twice = 2;\n' });
  const { summary, next } = await sync();
  expect(summary).toBe('Merging main left conflicts in src/double.js.');
  await playUntil(project, await rigel(project, await project.shell(next), { 'src/double.js': 'both' }));
  expect(git(github.bare, 'rev-list', 'main', `^${BRANCH}`)).toBe('');
  expect(git(github.bare, 'rev-list', BRANCH)).not.toContain(ours);
  expect(await project.ok('show', '1')).toMatchObject({ baseCommit: git(github.bare, 'rev-parse', 'main') });
});
