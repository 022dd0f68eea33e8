import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, NODE_TEST, tempFolder, testFile, write } from '../support/project.ts';
import { DOUBLE, FEATURE, polaris, reach } from '../support/scripted.ts';
import { BROKEN_MATH, done, inHome, linesIn, mathTests, naming, play, retry } from './scenario.ts';

const logged = (word, line) => `echo ${word} >> ${inHome('runs')}; ${line}`;
const COUNTED = { test: { command: logged('full', NODE_TEST.command), select: logged('some', NODE_TEST.select) } };
const count = (project, word) => linesIn(project, 'runs').filter((line) => line === word).length;

test('the full suite runs three times for a task, and twice where its base is measured', async () => {
  const project = await makeProject({ settings: COUNTED });
  for (const [number, total] of [
    [5, 3],
    [6, 5],
  ]) {
    const files = {
      ...FEATURE,
      ...mathTests({ [`adds ${number}`]: `assert.equal(lib.add(${number}, 0), ${number})` }),
    };
    const tests = { 'test/edge.test.js': testFile('src/double.js', { edge: 'assert.equal(lib.double(0), 0)' }) };
    const action = await polaris(project, await reach(project, 'polaris', { files }), naming('edge'), tests);
    done('proved')(action, project);
    expect(count(project, 'full')).toBe(total);
  }
});

test('a tree is measured once, and again after the command has changed', async () => {
  const project = await makeProject({ settings: COUNTED });
  await reach(project);
  expect(count(project, 'full')).toBe(2);
  const changed = { ...COUNTED.test, command: `${COUNTED.test.command} # changed` };
  write(project.root, { 'constellation.json': JSON.stringify({ test: changed }) });
  await reach(project, 'altair');
  expect(count(project, 'full')).toBe(4);
});

/** A scripted `npm`, which installs empty dev dependencies and runs `postinstall`. It logs the board's own installs. */
function scriptedNpm() {
  const folder = tempFolder();
  write(folder, {
    npm: `#!/usr/bin/env node
const fs = require('node:fs');
const { devDependencies = {}, scripts = {} } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
fs.mkdirSync('node_modules', { recursive: true });
for (const name of Object.keys(devDependencies)) fs.writeFileSync('node_modules/' + name + '.js', '');
if (scripts.postinstall) require('node:child_process').execSync(scripts.postinstall);
if (process.cwd().endsWith('.checks')) fs.appendFileSync('${inHome('runs')}', 'install\\n');
`,
  });
  chmodSync(join(folder, 'npm'), 0o755);
  return { PATH: folder + delimiter + process.env.PATH };
}

test('a plain install is done once for all the runs of a task', () =>
  play({
    env: scriptedNpm(),
    files: { 'package.json': '{"devDependencies": {"old": "1"}}', ...mathTests({ loads: "require('old')" }) },
    settings: { setup: 'npm ci' },
    ends: done('proved'),
    afterwards: (project) => expect(count(project, 'install')).toBe(1),
  }));

test('a new dev dependency is installed', () =>
  play({
    env: scriptedNpm(),
    files: { 'package.json': '{}' },
    settings: { setup: 'npm ci' },
    build: {
      'package.json': '{"devDependencies": {"fresh": "1"}}',
      'src/double.js': DOUBLE,
      'test/double.test.js': `require('fresh');\n${FEATURE['test/double.test.js']}`,
    },
    ends: done('proved'),
  }));

test.for([
  ['a build step', 'npm ci && cp src/math.js built.js', 'built.js', {}],
  ['an install script', 'npm ci', 'built.js', { postinstall: 'cp src/math.js built.js' }],
  [
    'an install script that writes among the dependencies',
    'npm ci',
    'node_modules/built.js',
    { postinstall: 'cp src/math.js node_modules/built.js' },
  ],
])('what %s made is never stale', ([, setup, built, scripts]) =>
  play({
    env: scriptedNpm(),
    files: {
      'package.json': JSON.stringify({ scripts }),
      'test/math.test.js': testFile(built, { negatives: 'assert.equal(lib.add(-1, -2), -3)' }),
    },
    settings: { setup },
    build: { 'src/math.js': BROKEN_MATH },
    ends: retry('rigel', /1 test failed.*negatives/, /3 == -3/),
  }),
);
