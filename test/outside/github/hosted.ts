import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { git, makeProject, write } from '../../support/project.ts';
import { startStandIn } from './stand-in.ts';

/** A project whose `origin` is a stand-in for GitHub, which holds its `main`. */
export async function hostedProject(options = {}) {
  const github = await startStandIn();
  onTestFinished(async () => {
    await github.close();
    expect(github.strayRequests).toEqual([]);
  });
  const project = await makeProject({ ...options, env: github.env });
  github.addOrigin(project.root);
  project.git('push', 'origin', 'main');
  return { github, project };
}

/** A person with a clone of their own, and GitHub's buttons. */
export function colleague(github, project) {
  const clone = join(project.home, 'clone');
  git(project.home, 'clone', '--quiet', github.bare, clone);
  /** Does `work` on the newest commit of a branch, and pushes the result, which it returns. */
  const on = (branch, work) => {
    git(clone, 'fetch', '--quiet');
    git(clone, 'checkout', '--quiet', '--detach', `origin/${branch}`);
    work((...args) => git(clone, ...args), clone);
    git(clone, 'push', '--quiet', '--force', 'origin', `HEAD:refs/heads/${branch}`);
    return git(clone, 'rev-parse', 'HEAD');
  };
  const push = (branch, files, ...flags) =>
    on(branch, (run) => {
      write(clone, files);
      run('add', '-A');
      run('commit', '-m', 'By a person', ...flags);
    });
  /** Squashes and deletes the branch as `gh pr merge` does, which closes the pull requests that target it. */
  const squash = (pullRequest, { deleting = false } = {}) => {
    const { base, head, number } = pullRequest;
    pullRequest.state = 'MERGED';
    pullRequest.mergeCommit = on(base, (run) => {
      run('merge', '--squash', `origin/${head}`);
      run('commit', '-m', `Squashed ${number}`);
    });
    git(github.bare, 'update-ref', `refs/pull/${number}/head`, head);
    if (!deleting) return;
    git(github.bare, 'branch', '-D', head);
    for (const other of github.pullRequests.filter((open) => open.state === 'OPEN' && open.base === head))
      Object.assign(other, { state: 'CLOSED', baseDeleted: true });
  };
  return { on, push, squash };
}
