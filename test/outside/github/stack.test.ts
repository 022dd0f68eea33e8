import { expect, test } from 'vitest';
import { git } from '../../support/project.ts';
import { polaris, reach } from '../../support/scripted.ts';
import { colleague, hostedProject } from './hosted.ts';

// Scripted agents, real git and real gh, against a loopback stand-in for GitHub.

const branch = (number) => `constellation/TASK-00${number}`;

/** Each task rewrites the line that the one before it wrote, which a plain merge after a squash cannot reconcile. */
async function stackOf(height, lastAgent = undefined) {
  const { github, project } = await hostedProject({ settings: { test: false } });
  let action: unknown;
  for (let number = 1; number <= height; number++) {
    action = await reach(project, number === height ? lastAgent : undefined, {
      files: { shared: `${number}\n`, [`own${number}`]: 'x\n' },
      create: number > 1 ? ['--after', String(number - 1)] : [],
      flags: ['--stack'],
    });
  }
  const shown = ({ base, head }) => git(github.bare, 'diff', '--name-only', `${base}...${head}`).split('\n');
  return { github, project, action, shown, person: colleague(github, project) };
}

test('a chain is retargeted one squash at a time, also where GitHub closes one with its base', async () => {
  const { github, project, shown, person } = await stackOf(3);
  const [first, second, third] = github.pullRequests;
  expect(github.pullRequests.map(({ base }) => base)).toEqual(['main', branch(1), branch(2)]);
  expect(second.body).toContain('Stacked on TASK-001');

  person.push('main', { unrelated: 'x\n' });
  person.squash(first);
  expect(await project.ok('sync', '--all')).toMatchObject([
    { outcome: 'merged' },
    { outcome: 'updated', state: 'human-test' },
    { outcome: 'unchanged' },
  ]);
  expect([second.base, third.base, shown(second)]).toEqual(['main', branch(2), ['own2', 'shared']]);
  expect(second.body).toContain(`against the base ${first.mergeCommit.slice(0, 12)}`);
  expect(second.body).not.toContain('Stacked on');

  person.squash(second, { deleting: true });
  github.failNext({ status: 502, message: 'Bad gateway' }, 'PullRequestCreate');
  expect((await project.run(['sync', '3', '--json'])).json).toMatchObject([{ outcome: 'failed', state: 'test' }]);
  const [synced] = await project.ok('sync', '3');
  const reopened = github.pullRequests[3];
  expect(synced).toMatchObject({ outcome: 'updated', state: 'human-test', url: reopened.url });
  expect([reopened.base, shown(reopened)]).toEqual(['main', ['own3', 'shared']]);
});

test('the middle of a chain may be merged first, into the branch below it', async () => {
  const { github, project, shown, person } = await stackOf(3);
  const [first, second, third] = github.pullRequests;
  person.squash(second);
  await project.ok('sync', '--all');
  expect([third.base, shown(third)]).toEqual([branch(1), ['own3', 'shared']]);
  person.squash(first);
  // The first waits for a review of what was merged into it, and is still followed.
  expect(await project.ok('sync', '--all')).toMatchObject([
    { task: 'TASK-001', outcome: 'merged' },
    { outcome: 'updated' },
  ]);
  expect([third.base, shown(third)]).toEqual(['main', ['own3', 'shared']]);
});

test('a dependant that is still at work when its prerequisite is merged needs no sync', async () => {
  const { github, project, action, shown, person } = await stackOf(2, 'polaris');
  person.squash(github.pullRequests[0], { deleting: true });
  expect(await polaris(project, action)).toMatchObject({ action: 'all-done' });
  expect([github.pullRequests[1].base, shown(github.pullRequests[1])]).toEqual(['main', ['own2', 'shared']]);
});
