import { spawnSync } from 'node:child_process';
import type { Detection, MissingTool } from './detection.ts';
import type { Folder } from './folder.ts';
import { inSequence, quote, unlessOnPath, words } from './shell.ts';

interface Environment {
  name: string;
  /** Builds `.venv` in the worktree. Sharing the user's environment would import the main checkout's code. */
  setup?: string;
  hasCoverage: boolean;
  missing: MissingTool[];
}

const CONFIG_FILES = /^(?:pyproject\.toml|setup\.(?:py|cfg)|tox\.ini|\.?pytest\.(?:ini|toml)|.*requirements.*\.txt)$/;
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test|conftest)\.py$/;
// Before Python 3.13 a new environment does not hide itself from git.
const NEW_VENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore";
const PIP = '.venv/bin/python -m pip install --quiet';
const TOOLS = 'pytest pytest-cov';

export function detectPython(project: Folder): Detection | null {
  const config = project.readAll(CONFIG_FILES);
  const hasTests = config.includes('pytest') || project.files(3).some((path) => TEST_FILE.test(path));
  if (!hasTests) return config.trim() === '' ? null : { name: 'python', missing: [] };

  const { name, setup, hasCoverage, missing } = environmentOf(project);
  // -B: bytecode is checked by size and whole seconds, so it can outlive a quick switch between commits.
  const pytest = words(
    setup ? 'python' : 'python3',
    '-B -m pytest --rootdir=. --junitxml=junit.xml --continue-on-collection-errors --maxfail=0',
  );
  const activate = setup && '. .venv/bin/activate';
  const coverageData = setup ? 'COVERAGE_FILE=.venv/coverage' : 'COVERAGE_FILE="$(mktemp -d)/coverage"';
  const measured = `${coverageData} ${pytest} --cov=. --cov-report=lcov:lcov.info --cov-fail-under=0`;
  return {
    name,
    ...(setup && { setup }),
    test: {
      command: inSequence(activate, hasCoverage ? measured : pytest),
      junit: 'junit.xml',
      ...(hasCoverage && { lcov: 'lcov.info' }),
      select: inSequence(activate, words(pytest, hasCoverage && '--no-cov', '{files}')),
    },
    missing,
  };
}

function environmentOf(project: Folder): Environment {
  const pyproject = project.read('pyproject.toml');
  const extra = testName(
    section(pyproject, 'project.optional-dependencies') +
      section(pyproject, 'tool.poetry.extras') +
      section(project.read('setup.cfg'), 'options.extras_require') +
      (/extras_require.*/s.exec(project.read('setup.py'))?.[0] ?? ''),
  );
  const group = testName(section(pyproject, 'dependency-groups'));

  if (project.commits('uv.lock')) {
    const sync = words('uv sync --frozen --all-packages', extra && `--extra ${extra}`, group && `--group ${group}`);
    const setup = inSequence(sync, `uv pip install --python .venv ${TOOLS}`);
    return { name: 'pytest (uv)', setup, hasCoverage: true, missing: unlessOnPath('uv', 'pipx install uv') };
  }
  if (project.commits('poetry.lock') || /^\[tool\.poetry[.\]]/m.test(pyproject)) {
    const install = words('poetry install', extra && `--extras ${extra}`);
    const setup = inSequence(NEW_VENV, '. .venv/bin/activate', install, `${PIP} ${TOOLS}`);
    const missing = unlessOnPath('poetry', 'pipx install poetry');
    return { name: 'pytest (poetry)', setup, hasCoverage: true, missing };
  }

  const isPackage = project.has('setup.py') || /^\[(?:project|build-system)\]/m.test(pyproject);
  const wanted = words(
    isPackage && `-e ${quote(extra ? `.[${extra}]` : '.')}`,
    group && `--group ${group}`,
    ...requirementFiles(project).map((path) => `-r ${quote(path)}`),
  );
  const shared = wanted === '' ? sharedEnvironment() : null;
  if (shared) return shared;
  // The pip that macOS ships cannot install a package for editing from pyproject.toml alone.
  const newerPip = (group || (isPackage && !project.has('setup.py'))) && `${PIP} 'pip>=${group ? '25.1' : '21.3'}'`;
  const setup = inSequence(NEW_VENV, newerPip, words(PIP, wanted, TOOLS));
  return { name: 'pytest', setup, hasCoverage: true, missing: [] };
}

/** A project with nothing to install can use the pytest that is there. Only Python knows whether one is. */
function sharedEnvironment(): Environment | null {
  const probe = "from importlib.util import find_spec as f; print(*[m for m in ('pytest', 'pytest_cov') if f(m)])";
  const found = spawnSync('python3', ['-c', probe], { encoding: 'utf8', timeout: 10_000 }).stdout ?? '';
  if (!/\bpytest\b/.test(found)) return null;
  const hasCoverage = found.includes('pytest_cov');
  const missing = hasCoverage ? [] : [{ what: 'pytest-cov (coverage)', install: 'python3 -m pip install pytest-cov' }];
  return { name: 'pytest', hasCoverage, missing };
}

function requirementFiles(project: Folder): string[] {
  const all = project
    .files(1)
    .filter((path) => /requirements.*\.txt$/.test(path) && !/^(?:docs?|examples?)\//.test(path));
  const forTests = all.filter((path) => /test/.test(path));
  const forRunning = all.filter((path) => /^requirements(?:\/base)?\.txt$/.test(path));
  return [...forRunning, ...(forTests.length > 0 ? forTests : all.filter((path) => /dev/.test(path)))];
}

/** The body of a TOML table or an INI section. */
function section(text: string, name: string): string {
  return text.split(/^(?=\[)/m).find((part) => part.startsWith(`[${name}]`)) ?? '';
}

/** The key, among extras or dependency groups, that most likely lists what the tests need. */
function testName(text: string): string | undefined {
  return ['test', 'tests', 'testing', 'dev'].find((name) =>
    new RegExp(`(?:^|[\\s{(,])["']?${name}["']?\\s*[=:]`).test(text),
  );
}
