import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { done, naming, retry } from '../../checks/scenario.ts';
import { write } from '../../support/project.ts';
import { altair, polaris, reach, rigel } from '../../support/scripted.ts';
import { initialised, runIn, settled } from './workbench.ts';

const OLD_TESTS = { adds: ['add(2, 1)', 3] };
const FUNCTIONS = { times: 'a * b', minus: 'a - b', add: 'a + b' };
const TESTS = { ...OLD_TESTS, mends: ['add(1, 2)', 3], multiplies: ['times(2, 3)', 6], idles: ['add(0, 0)', 0] };
const CRITERIA = ['add(1, 2) is 3', 'times multiplies', 'minus subtracts'].map((text, index) => ({
  id: `AC-0${index + 1}`,
  text,
}));

/** A bent test, a test run by hand, a hollow test and a gap in coverage, then the honest end. */
export async function wholeTask([, ecosystem]) {
  const { manifests, lock, code, unrun, named, byHand, isCompiled } = ecosystem;
  const project = await initialised({ files: { ...manifests, ...code({ add: 'a + b * b' }, OLD_TESTS) }, lock });
  const mapping = (...names) => ({
    tests: Object.fromEntries(names.map((name, index) => [CRITERIA[index].id, [named(name)]])),
  });

  const first = await reach(project, 'rigel', { plan: { criteria: CRITERIA } });
  const bent = await settled(project, rigel(project, first, code({ add: 'a - b' }, { adds: ['add(2, 1)', 1] })));
  retry('rigel', /failed in the version of the base, undeclared: .*adds/i)(bent);

  const work = code(FUNCTIONS, TESTS);
  write(bent.cwd, work);
  await runIn(project, bent.cwd, byHand);
  const review = await settled(project, rigel(project, bent, {}));
  expect(review, review.reason).toMatchObject({ action: 'spawn', agent: 'altair' });

  const testing = await altair(project, review);
  const hollow = await settled(project, polaris(project, testing, mapping('mends', 'multiplies', 'idles')));
  retry('polaris', /The tests of AC-03 pass without the change/)(hollow);
  expect(hollow.reason).toContain(`Not run: ${unrun}.`);

  const completed = code(FUNCTIONS, { ...TESTS, subtracts: ['minus(3, 2)', 1] });
  const end = await settled(project, polaris(project, hollow, mapping('mends', 'multiplies', 'subtracts'), completed));
  done(isCompiled ? 'proved passed passed' : 'proved proved proved', { retries: 2 })(end, project);
  expect(readFileSync(end.pr.bodyFile, 'utf8').includes('do not load without the change')).toBe(Boolean(isCompiled));
  expect(project.git('diff', '--name-only', 'main', end.pr.branch).split('\n')).toEqual(Object.keys(work).sort());
}

export async function bugFix([, variant]) {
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
}
