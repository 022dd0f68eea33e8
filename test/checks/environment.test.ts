import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onlyInstalls } from '../../src/checks/checkout.ts';
import { Folder } from '../../src/toolchains/folder.ts';
import { detectPython } from '../../src/toolchains/python.ts';
import { makeProject, tempFolder, testFile, write } from '../support/project.ts';
import { FEATURE, reach, rigel } from '../support/scripted.ts';

const PYPROJECT =
  '[project]\nname = "a"\n[project.optional-dependencies]\ntest = ["pytest"]\n[dependency-groups]\ndev = []\n';

test.for([
  ['pip', { 'requirements.txt': '' }],
  ['uv', { 'uv.lock': '' }],
  ['Poetry', { 'poetry.lock': '' }],
])('the set-up detected for %s counts as a plain install, and so is not repeated', ([, files]) => {
  const root = tempFolder();
  write(root, { 'pyproject.toml': PYPROJECT, ...files });
  const { setup } = detectPython(new Folder(root));
  expect(onlyInstalls(setup), setup).toBe(true);
  expect(onlyInstalls(`${setup} && .venv/bin/pip install .`)).toBe(false);
});

test("a PYTHONPATH into the user's checkout leads the checks into their own", async () => {
  const check = "assert.equal(process.env.PYTHONPATH, process.cwd() + '/src:/opt/shared')";
  const project = await makeProject();
  project.env.PYTHONPATH = `${join(project.root, 'src')}:/opt/shared`;
  const files = { ...FEATURE, 'test/path.test.js': testFile('src/math.js', { 'sees its own code': check }) };
  const action = await rigel(project, await reach(project, 'rigel'), files);
  expect(action, action.reason).toMatchObject({ action: 'spawn', agent: 'altair' });
});

test("what an agent's own test run leaves behind is not committed, but its namesakes are", async () => {
  const empty = (paths) => Object.fromEntries(paths.map((path) => [path, '']));
  const manifests = ['js/package.json', 'py/pyproject.toml', 'go/go.mod', 'rs/Cargo.toml', 'jvm/pom.xml'];
  const leftovers = [
    'js/coverage/clover.xml',
    'js/coverage/lcov-report/sorter.js',
    'js/coverage/src/a.js.html',
    'py/htmlcov/index.html',
    'py/coverage.xml',
    'py/src/a.egg-info/PKG-INFO',
    'py/.mypy_cache/a.json',
    'go/cover.out',
    'rs/Cargo.lock',
    'rs/target/debug/a',
    'jvm/target/classes/A.class',
  ];
  const work = [
    'go/testdata/cover.out',
    'js/coverage/index.js',
    'js/src/coverage/index.html',
    'jvm/src/main/java/target/A.java',
    'new/Cargo.lock',
    'new/Cargo.toml',
  ];
  const project = await makeProject({ files: empty(manifests) });
  await rigel(project, await reach(project, 'rigel'), empty([...leftovers, ...work]));
  expect(project.git('diff', '--name-only', 'main', 'constellation/TASK-001').split('\n')).toEqual(work);
});
