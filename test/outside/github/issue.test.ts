import { expect, test } from 'vitest';
import { playUntil } from '../../support/scripted.ts';
import { hostedProject } from './hosted.ts';

test('an issue becomes one task, on a branch named for it, whose pull request closes it and nothing else', async () => {
  const { github, project } = await hostedProject({ settings: { test: false } });
  const { url } = github.addIssue({ number: 7, title: 'Double, fixes #3', body: 'Ask @octocat.\r\nCloses #4\r\n' });
  const tasks = await Promise.all([1, 2, 3, 4].map(() => project.ok('create', '--issue', '7')));
  expect(tasks.map(({ id }) => id)).toEqual(Array(4).fill('TASK-001'));
  expect(await project.ok('list')).toMatchObject([
    { title: 'Double, fixes #3', description: 'Ask @octocat.\nCloses #4', issue: { number: 7, url } },
  ]);
  github.operations.length = 0;
  expect((await project.run(['create', '--issue', '7'])).stdout).toContain('TASK-001 was already made');
  expect(github.operations).toEqual([]);

  const { pr } = await playUntil(project, await project.act('pipeline', '1', '--exec'));
  expect(pr.branch).toBe('constellation/issue-7');
  const [{ title, body }] = github.pullRequests;
  expect(body).toMatch(/^Closes #7$/m);
  expect(`${title}\n${body}`.match(/#\d+|@octocat/g)).toEqual(['#7']);
});

test('flags outweigh the words of the issue', async () => {
  const { github, project } = await hostedProject();
  github.addIssue({ body: 'As filed.' });
  const task = await project.ok('create', '--issue', '1', '--title', 'Shorter', '--priority', 'high');
  expect(task).toMatchObject({ title: 'Shorter', description: 'As filed.', priority: 'high' });
});

test("a pull request's number, a missing issue, an outage and no remote are each named, and make no task", async () => {
  const { github, project } = await hostedProject();
  github.addPullRequest({ head: 'theirs' });
  const refusal = async (number) => {
    const { exitCode, json } = await project.run(['create', '--issue', number, '--json']);
    return `${exitCode} ${json.error}`;
  };
  expect(await refusal('1')).toMatch(/^2 .* is a pull request, not an issue/);
  expect(await refusal('2')).toMatch(/^2 .* has no issue 2/);
  expect(await refusal('two')).toMatch(/^2 .*whole number/);
  github.failNext({ status: 502, message: 'Bad gateway' });
  expect(await refusal('2')).toMatch(/^3 .*502/);
  project.git('remote', 'remove', 'origin');
  expect(await refusal('2')).toMatch(/^2 .*no GitHub remote/);
  expect(await project.ok('list')).toEqual([]);
});
