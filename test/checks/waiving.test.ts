import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';
import { FEATURE, reach } from '../support/scripted.ts';
import { BROKEN_MATH, blocked, done } from './scenario.ts';

test.for([
  ['--no-tests', { create: ['--no-tests', 'Needs a printer'] }, {}, /Needs a printer/],
  ['"test": false', {}, { test: false }, /constellation.json has/],
])('%s runs no test, and makes a draft that says so', async ([, options, settings, why]) => {
  const project = await makeProject({ settings });
  const action = await reach(project, undefined, { ...options, files: { ...FEATURE, 'src/math.js': BROKEN_MATH } });
  done('untested', { draft: true, says: [/the checks were waived/, why] })(action, project);
});

test('with no test command and no waiver, no agent runs', async () => {
  const project = await makeProject({ bare: true, settings: { test: {} } });
  await project.ok('create', '--title', 'Add double');
  blocked(/test/)(await project.act('pipeline', '1', '--exec'));
  expect((await project.ok('show', '1')).state).toBe('todo');
});
