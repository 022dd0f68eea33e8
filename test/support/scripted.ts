import { testFile } from './project.ts';

// Scripted agents that add `double` to the project's library. Each takes a dispatch and returns the next action.

export const SPEC = 'Planning notes.\n\n## Technical Spec\n\nAdd `double(n)` in src/double.js.';
export const CRITERIA = [{ id: 'AC-01', text: 'double(2) is 4', kind: 'new' }];
export const DOUBLE = 'exports.double = (n) => {\n  return n * 2;\n};\n';
export const DOUBLE_TEST = testFile('src/double.js', { doubles: 'assert.equal(lib.double(2), 4)' });
export const FEATURE = { 'src/double.js': DOUBLE, 'test/double.test.js': DOUBLE_TEST };

export function vega(project, dispatch, plan = {}, prose = SPEC) {
  return project.answer(dispatch, { verdict: 'READY', criteria: CRITERIA, ...plan }, { prose });
}

export function deneb(project, dispatch, block = {}) {
  return project.answer(dispatch, { confidence: 5, ...block });
}

export function rigel(project, dispatch, files = FEATURE, block = {}) {
  return project.answer(dispatch, { verdict: 'COMPLETE', ...block }, { files, prose: '## Summary\n\nAdds double.' });
}

/** Approves, with every criterion met. */
export function altair(project, dispatch, block = {}) {
  const criteria = Object.fromEntries([1, 2, 3, 4, 5].map((number) => [`AC-0${number}`, 'met']));
  return project.answer(dispatch, { verdict: 'APPROVED', criteria, ...block });
}

export function polaris(project, dispatch, block = {}, files = {}) {
  return project.answer(dispatch, { verdict: 'PASS', tests: { 'AC-01': ['doubles'] }, ...block }, { files });
}

/** Creates a task and plays the scripted agents until `agent` is dispatched, or to `all-done` without one. */
export async function reach(project, agent, { plan, files, create = [], flags = [] } = {}) {
  const { id } = await project.ok('create', '--title', 'Add double', '--desc', 'Double a number.', ...create);
  return playUntil(project, await project.act('pipeline', id, '--exec', ...flags), agent, { plan, files });
}

export async function playUntil(project, first, agent, { plan, files } = {}) {
  const plays = {
    vega: (dispatch) => vega(project, dispatch, plan),
    deneb: (dispatch) => deneb(project, dispatch),
    rigel: (dispatch) => rigel(project, dispatch, files),
    altair: (dispatch) => altair(project, dispatch),
    polaris: (dispatch) => polaris(project, dispatch),
  };
  let action = first;
  while (agent ? (action.agent ?? action.dispatches?.[0].agent) !== agent : action.action !== 'all-done') {
    if (action.action !== 'spawn')
      throw new Error(`Expected a spawn on the way, got ${JSON.stringify({ ...action, prompt: undefined })}`);
    action = await plays[action.agent](action);
  }
  return action;
}
