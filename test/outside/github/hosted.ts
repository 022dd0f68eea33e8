import { expect, onTestFinished } from 'vitest';
import { makeProject } from '../../support/project.ts';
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
