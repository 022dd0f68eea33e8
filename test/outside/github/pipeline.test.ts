import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { git, makeProject, type Project, write } from '../../support/project.ts';
import { altair, FEATURE, playUntil, polaris, reach, rigel } from '../../support/scripted.ts';
import { type StandIn, startStandIn } from './stand-in.ts';

// The whole pipeline, with scripted agents, real git and real gh, against a loopback stand-in for GitHub.

const BRANCH = 'constellation/TASK-001';
const URL = 'http://github.localhost/acme/app/pull/1';

let github: StandIn;
let project: Project;

beforeEach(async () => {
  github = await startStandIn();
  project = await makeProject({ env: github.env });
  github.addOrigin(project.root);
  project.git('push', 'origin', 'main');
});

afterEach(async () => {
  await github.close();
  expect(github.strayRequests).toEqual([]);
});

const pushed = (branch = BRANCH) => git(github.bare, 'rev-parse', branch);

test('pushes and opens; after a rejection that rewrites history, updates the same one without force', async () => {
  const done = await reach(project);
  expect(done.pr).toMatchObject({ url: URL, draft: false, branch: BRANCH });
  expect(github.pullRequests).toMatchObject([{ base: 'main', head: BRANCH, title: 'Add double', draft: false }]);
  const first = pushed();
  expect(first).toBe(project.git('rev-parse', BRANCH));

  await project.ok('reject', '1', '--note', 'Document it');
  const dispatch = await project.act('pipeline', '1', '--exec');
  git(dispatch.cwd, 'commit', '--amend', '-m', 'Reworded');
  expect((await playUntil(project, dispatch, undefined, { files: { 'README.md': 'double' } })).pr.url).toBe(URL);
  expect(github.pullRequests).toMatchObject([{ body: expect.stringContaining(pushed().slice(0, 7)) }]);
  expect(git(github.bare, 'rev-list', BRANCH)).toContain(first);
  expect(git(github.bare, 'show', `${BRANCH}:README.md`)).toBe('double');
});

test('a failed push, then a failed gh, is blocked, and the same call works afterwards', async () => {
  const dispatch = await reach(project, 'polaris');
  writeFileSync(join(github.bare, 'hooks', 'pre-receive'), '#!/bin/sh\necho frozen\nexit 1\n', { mode: 0o755 });
  const blocked = (cause) => ({ action: 'blocked', exitCode: 3, error: expect.stringContaining(cause) });
  expect(await polaris(project, dispatch)).toMatchObject(blocked('frozen'));
  write(github.bare, { 'hooks/pre-receive': null });
  github.failNext({ status: 502, message: 'Bad gateway' });
  expect(await project.shell(dispatch.next)).toMatchObject(blocked('502'));
  github.failNext('lose-answer', 'PullRequestCreate');
  expect(await project.shell(dispatch.next)).toMatchObject(blocked('gh pr create'));
  expect(await project.ok('show', '1')).toMatchObject({ state: 'test' });
  expect(await project.shell(dispatch.next)).toMatchObject({ action: 'all-done', pr: { url: URL, branch: BRANCH } });
  expect(github.pullRequests).toHaveLength(1);
});

test('pr --draft opens a draft once there is work, and finishing makes it ready', async () => {
  const dispatch = await reach(project, 'rigel');
  expect(await project.run(['pr', '1', '--draft'])).toMatchObject({ exitCode: 3 });
  const review = await rigel(project, dispatch);
  expect((await project.ok('pr', '1', '--draft')).pr).toMatchObject({ url: URL, draft: true });
  expect(github.pullRequests).toMatchObject([{ draft: true }]);
  expect((await playUntil(project, review)).pr).toMatchObject({ url: URL, draft: false });
  expect(github.pullRequests).toMatchObject([{ draft: false, body: expect.stringContaining('proved') }]);
});

test("a stranger's branch and pull request of our name, never fetched, are left alone", async () => {
  git(github.bare, 'branch', BRANCH, 'main');
  github.addPullRequest({ head: BRANCH, title: 'Theirs' });
  const { pr } = await reach(project);
  expect(pushed()).toBe(pushed('main'));
  expect(pushed(pr.branch)).toBe(project.git('rev-parse', BRANCH));
  expect(github.pullRequests).toMatchObject([{ title: 'Theirs' }, { head: `${BRANCH}.2`, url: pr.url }]);
});

test('commits that a person pushed are never overwritten, and are reviewed once pulled', async () => {
  await reach(project);
  const clone = join(project.home, 'clone');
  git(project.home, 'clone', '--branch', BRANCH, github.bare, clone);
  write(clone, { 'src/double.js': `// By a person.\n${FEATURE['src/double.js']}` });
  git(clone, 'commit', '-am', 'Comment');
  git(clone, 'push');
  const theirs = pushed();

  await project.ok('reject', '1', '--note', 'Document it');
  const files = { 'README.md': 'double' };
  const tester = await playUntil(project, await project.act('pipeline', '1', '--exec'), 'polaris', { files });
  const blocked = await polaris(project, tester);
  expect([blocked.action, pushed()]).toEqual(['blocked', theirs]);
  git(tester.cwd, .../`git (.+?)`/.exec(blocked.hint)[1].split(' '));
  const review = await project.shell(tester.next);
  expect(await altair(project, review)).toMatchObject({ action: 'all-done', pr: { url: URL } });
  expect(git(github.bare, 'rev-list', BRANCH)).toContain(theirs);
});
