import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';

export const BIN = process.env.CONSTELLATION_TEST_BIN;

const JUNIT = '--test-reporter=junit --test-reporter-destination=junit.xml';
export const NODE_TEST = {
  command: `node --test ${JUNIT} test/*.test.js`,
  select: `node --test ${JUNIT} {files}`,
  junit: 'junit.xml',
};
export const NODE_TEST_WITH_COVERAGE = {
  ...NODE_TEST,
  command: `node --test --experimental-test-coverage ${JUNIT} --test-reporter=lcov --test-reporter-destination=lcov.info test/*.test.js`,
  lcov: 'lcov.info',
};

/** A node:test file in which `lib` is the given module. */
export function testFile(module, tests) {
  const cases = Object.entries(tests).map(
    ([name, body]) => `test(${JSON.stringify(name)}, (t) => {\n  ${body};\n});\n`,
  );
  return `const test = require('node:test');\nconst assert = require('node:assert');\nconst lib = require('../${module}');\n\n${cases.join('')}`;
}

export const MATH = 'exports.add = (a, b) => a + b;\n';
export const MATH_TESTS = {
  adds: 'assert.equal(lib.add(1, 2), 3)',
  'adds negatives': 'assert.equal(lib.add(-1, -2), -3)',
};
const FILES = { 'src/math.js': MATH, 'test/math.test.js': testFile('src/math.js', MATH_TESTS) };

// The machine's own git settings and identity stay out, so the board has to manage without.
// So do extra certificates, which Node would read at each of its many starts.
const ENV = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1', NODE_EXTRA_CA_CERTS: undefined };
const PERSON = ['-c', 'user.name=Tester', '-c', 'user.email=tester@example.invalid'];

export function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (content === null) rmSync(join(folder, path));
    else writeFileSync(join(folder, path), content);
  }
}

/** Real git, as a person or an agent would run it. */
export function git(cwd, ...args) {
  return execFileSync('git', [...PERSON, ...args], { cwd, env: { ...process.env, ...ENV }, stdio: 'pipe' })
    .toString()
    .trim();
}

export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'constellation-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A real repository with a small library, its tests and a board, removed when the test ends. */
export async function makeProject({
  files = {},
  settings = {},
  name = 'app',
  branch = 'main',
  init = true,
  env = {},
  bare = false,
} = {}) {
  const project = new Project(tempFolder(), name, env);
  mkdirSync(project.root);
  project.git('init', '-q', '-b', branch);
  const settingsFile = settings && { 'constellation.json': JSON.stringify({ test: NODE_TEST, ...settings }) };
  project.commit({ ...(bare ? {} : FILES), ...settingsFile, ...files });
  if (init) await project.ok('init');
  return project;
}

export class Project {
  constructor(home, name, env = {}) {
    this.home = home;
    this.root = join(home, name);
    this.env = { ...ENV, ...env };
  }

  git(...args) {
    return git(this.root, ...args);
  }

  /** Commits on the user's checkout. */
  commit(files, message = 'A change') {
    write(this.root, files);
    this.git('add', '-A');
    this.git('commit', '-q', '-m', message);
  }

  read(path) {
    return readFileSync(join(this.root, path), 'utf8');
  }

  /** Starts the CLI, for tests that need the process itself. */
  start(args, { env, ...options } = {}) {
    return execa(process.execPath, [BIN, ...args], {
      cwd: this.root,
      reject: false,
      env: { ...this.env, ...env },
      ...options,
    });
  }

  /** `json` is set where stdout is JSON. */
  async run(args, options) {
    return outcome(await this.start(args, options));
  }

  /** Runs a command that must succeed, and returns its JSON. */
  async ok(...args) {
    const { exitCode, stdout, stderr, json } = await this.run([...args, '--json']);
    if (exitCode !== 0) throw new Error(`${args.join(' ')} exited with ${exitCode}: ${stdout} ${stderr}`);
    return json;
  }

  /** Runs a command that prints an action, and returns that with its `exitCode`. */
  async act(...args) {
    return action(await this.run(args));
  }

  /** Runs a printed command line through the shell, from a folder outside the repository. */
  async shell(line, { env, ...options } = {}) {
    return action(
      outcome(
        await execa(line, { shell: true, cwd: this.home, reject: false, env: { ...this.env, ...env }, ...options }),
      ),
    );
  }

  /** What a scripted agent does: writes files in its worktree, saves its report, and runs `next`. */
  answer(dispatch, block, { files = {}, prose = 'Scripted report.', env } = {}) {
    if (!dispatch.reportFile) throw new Error(`Expected a dispatch, got ${JSON.stringify(dispatch)}`);
    write(dispatch.cwd, files);
    writeFileSync(dispatch.reportFile, report({ run: dispatch.run, ...block }, prose));
    return this.shell(dispatch.next, { env });
  }
}

export function report(block, prose = 'Scripted report.') {
  return `${prose}\n\n\`\`\`verdict\n${JSON.stringify(block)}\n\`\`\`\n`;
}

function outcome({ exitCode, stdout, stderr }) {
  return { exitCode, stdout, stderr, json: /^[[{]/.test(stdout) ? JSON.parse(stdout) : undefined };
}

function action({ exitCode, stdout, stderr, json }) {
  if (!json) throw new Error(`No JSON, exit ${exitCode}: ${stdout} ${stderr}`);
  return Object.defineProperties(json, {
    exitCode: { value: exitCode },
    stdout: { value: stdout },
    stderr: { value: stderr },
  });
}
