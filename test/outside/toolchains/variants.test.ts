import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { done, naming } from '../../checks/scenario.ts';
import { altair, polaris, reach, rigel } from '../../support/scripted.ts';
import { VARIANTS } from './ecosystems.ts';
import { initialised, settled } from './workbench.ts';

const OLD_TESTS = { adds: ['add(2, 1)', 3] };

test.for(Object.entries(VARIANTS))('%s: a bug fix is proved and covered', async ([, variant]) => {
  const { manifests, lock, tools, code, named } = variant;
  // `unused` is never run, so a threshold of the project's own would fail the command.
  const library = (add, tests) => code({ add, unused: '0' }, tests);
  const project = await initialised({ files: { ...manifests, ...library('a + b * b', OLD_TESTS) }, lock, tools });

  const fix = library('a + b', { ...OLD_TESTS, mends: ['add(1, 2)', 3] });
  const review = await settled(project, rigel(project, await reach(project, 'rigel'), fix));
  expect(review, review.reason ?? review.error).toMatchObject({ action: 'spawn', agent: 'altair' });
  const end = await settled(project, polaris(project, await altair(project, review), naming(named('mends'))));
  done('proved')(end, project);
  expect(readFileSync(end.pr.bodyFile, 'utf8')).toContain('tests run 1 of 1 changed line');
});
