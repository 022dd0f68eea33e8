import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { MATH, MATH_TESTS, makeProject, testFile } from '../support/project.ts';
import { altair, FEATURE, polaris, reach, rigel } from '../support/scripted.ts';

// A scenario is a project, what the scripted Rigel and Polaris hand in, and how the board must answer:
//
//   files, settings   the base                     criteria          Vega's, where not "double(2) is 4"
//   build, built      Rigel's files and block      tests, tested     Polaris's files and block
//   meanwhile         happens while Rigel works    afterwards        goes on from the board's answer
//   ends              one of the endings below

const VITEST_LINE = `node ${JSON.stringify(fileURLToPath(new URL('../../node_modules/vitest/vitest.mjs', import.meta.url)))} run --globals --reporter=junit --outputFile.junit=junit.xml`;
export const VITEST = { command: VITEST_LINE, select: `${VITEST_LINE} {files}` };

export const KEPT = [{ id: 'AC-01', text: 'add works as before', kind: 'kept' }];
export const BROKEN_MATH = 'exports.add = (a, b) => Math.abs(a + b);\n';
export const FEATURE_IN_MATH = { 'src/math.js': `${MATH}exports.double = (n) => n * 2;\n` };

/** The base's test file with tests added or replaced; `null` removes one. */
export function mathTests(changes) {
  const tests = Object.entries({ ...MATH_TESTS, ...changes }).filter(([, body]) => body !== null);
  return { 'test/math.test.js': testFile('src/math.js', Object.fromEntries(tests)) };
}

/** Polaris's block for one criterion. */
export function naming(...names) {
  return { tests: { 'AC-01': names } };
}

export function declaring(name, reason = 'The task changes it') {
  return { changedTests: [{ name, reason }] };
}

export function catalogue(scenarios) {
  for (const [name, scenario] of Object.entries(scenarios)) test(name, () => play(scenario));
}

/** Plays until the board does anything but go forward. */
export async function play({ files, settings, bare, env, criteria, build = FEATURE, ...scenario }) {
  const project = await makeProject({ files, settings, bare, env });
  const dispatch = await reach(project, 'rigel', { plan: criteria && { criteria } });
  await scenario.meanwhile?.(project, dispatch);
  let action = await rigel(project, dispatch, build, scenario.built);
  if (action.agent === 'altair') {
    const met = criteria && { criteria: Object.fromEntries(criteria.map(({ id }) => [id, 'met'])) };
    action = await polaris(project, await altair(project, action, met), scenario.tested, scenario.tests);
  }
  await scenario.ends(action, project);
  await scenario.afterwards?.(project, action);
}

/** The first retry of `agent`, whose prompt holds the `details`. */
export function retry(agent, reason, ...details) {
  return (action) => {
    expectAction(action, { action: 'retry', agent, cycle: 1 });
    expectToSay(action.reason, reason);
    for (const detail of details) expectToSay(action.prompt, detail);
  };
}

export function reviewAgain(why) {
  return (action) => {
    expectAction(action, { action: 'spawn', agent: 'altair' });
    expect(action.prompt).toMatch(why);
  };
}

export function blocked(error) {
  return (action) => {
    expectAction(action, { action: 'blocked' });
    expectToSay(action.error, error);
    expect(action.exitCode).toBe(3);
  };
}

export function stop(reason) {
  return (action) => {
    expectAction(action, { action: 'stop', reason: expect.stringMatching(reason) });
    expect(action.exitCode).toBe(4);
  };
}

/** `statuses` has a word for each criterion. Without `says`, the body must hold nothing for a reviewer to look into. */
export function done(statuses, { draft = false, says = [], retries = 0 } = {}) {
  return (action, project) => {
    expectAction(action, { action: 'all-done', pr: { draft } });
    const task = JSON.parse(project.read('board.json')).tasks.at(-1);
    expect(task.criteria.map(({ status }) => status).join(' ')).toBe(statuses);
    expect(task.runs.filter((run) => run.retry)).toHaveLength(retries);
    const body = readFileSync(action.pr.bodyFile, 'utf8').replaceAll('\\', '');
    expect(body.startsWith('> **Draft:**')).toBe(draft);
    for (const words of says) expectToSay(body, words);
    if (says.length === 0) expect(body).not.toContain('Worth a look');
  };
}

/** Every worktree lies two folders below the project's home, so they all reach the same file there by this path. */
export function inHome(name) {
  return `../../${name}`;
}

export function linesIn(project, name) {
  const file = join(project.home, name);
  return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
}

/** A statement that throws the first time that any checkout runs it. */
export const FAILS_ONCE = `const fs = require('node:fs'); if (!fs.existsSync('${inHome('seen')}')) { fs.writeFileSync('${inHome('seen')}', ''); throw new Error('bad luck'); }`;

/** node:test puts a test's file before its name only in later versions of Node, so words that leave it out match both. */
export function expectToSay(text, words) {
  const namesFiles = String(words).includes(' > ');
  expect(namesFiles ? text : text.replace(/test\/[^>\n`]+?\.test\.js > /g, '')).toMatch(words);
}

/** A mismatch then shows why the board answered as it did. */
function expectAction(action, expected) {
  expect(action, action.reason ?? action.error).toMatchObject(expected);
}
