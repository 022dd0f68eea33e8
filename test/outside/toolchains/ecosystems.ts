// One tiny library in each ecosystem, with no .gitignore.
//
//   manifests, lock   the project, and what its author ran once to write a lockfile
//   code              its source and test files, from `{name: expression of a and b}` and `{name: [call, result]}`
//   unrun             the lines of `minus` that the coverage report must show as not run
//   named             a test's name as an agent would write it
//   byHand            how an agent runs the tests for itself, with whatever that leaves behind

const VERSIONS = {
  vitest: { vitest: '4.1.12', '@vitest/coverage-v8': '4.1.12' },
  jest: { jest: '30.5.2', 'jest-junit': '17.0.0' },
  mocha: { mocha: '11.7.4', c8: '10.1.3' },
};

const each = (entries, write) =>
  Object.entries(entries)
    .map(([name, value]) => write(name, value))
    .join('\n');
const capital = (name) => name[0].toUpperCase() + name.slice(1);
const packageJson = (fields) => JSON.stringify({ name: 'tiny', private: true, ...fields });

function javascript({ folder = '', header = '', extension = 'js' } = {}) {
  return {
    unrun: `${folder}src/sums.js:7-8`,
    code: (functions, tests) => ({
      [`${folder}src/sums.${extension}`]: each(
        functions,
        (name, body) => `exports.${name} = (a, b) => {\n  const result = ${body};\n  return result;\n};\n`,
      ),
      [`${folder}test/sums.test.${extension}`]: `${header}const assert = require('node:assert');
const lib = require('../src/sums.${extension}');

describe('sums', () => {
${each(tests, (name, [call, result]) => `  it('${name} well', () => assert.equal(lib.${call}, ${result}));`)}
});
`,
    }),
    named: (name) => `${name} well`,
  };
}

const NODE_TEST = "const { describe, it } = require('node:test');\n";

export const ECOSYSTEMS = {
  jest: {
    ...javascript(),
    manifests: {
      'package.json': packageJson({
        scripts: { test: 'npm run unit -- --bail', unit: 'jest --roots test' },
        devDependencies: VERSIONS.jest,
      }),
    },
    lock: 'npm install --package-lock-only',
    byHand: 'npx jest --coverage',
  },
  'mocha with Yarn': {
    ...javascript(),
    manifests: {
      'package.json': packageJson({
        scripts: { test: 'c8 --100 mocha -R dot --bail test/*.js' },
        devDependencies: VERSIONS.mocha,
      }),
    },
    lock: 'yarn install && rm -r node_modules',
    named: (name) => `sums ${name} well`,
    byHand: 'npx c8 --reporter=html mocha',
  },
  'a pnpm workspace': {
    ...javascript({ folder: 'packages/b/', header: NODE_TEST }),
    manifests: {
      'package.json': packageJson({ scripts: { test: 'pnpm -r test' } }),
      'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
      'packages/b/package.json': packageJson({ name: 'b', scripts: { test: 'node --test' } }),
      'packages/a/package.json': packageJson({
        name: 'a',
        scripts: { test: 'mocha' },
        devDependencies: { ...VERSIONS.mocha, b: 'workspace:*' },
      }),
      // Namesakes of the other package's tests, on another runner.
      ...javascript({ folder: 'packages/a/' }).code({ add: 'a + b' }, { adds: ['add(2, 1)', 3] }),
    },
    lock: 'pnpm install --lockfile-only',
    byHand: 'pnpm test',
  },
  pytest: {
    manifests: {
      'pyproject.toml': `[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"

[project]
name = "tiny"
version = "1.0"

[tool.pytest.ini_options]
addopts = "-x"
`,
    },
    unrun: 'src/tiny/__init__.py:6-7',
    code: (functions, tests) => ({
      'src/tiny/__init__.py': each(
        functions,
        (name, body) => `def ${name}(a, b):\n    result = ${body}\n    return result\n`,
      ),
      'tests/test_sums.py': `import pytest\nimport tiny\n\nclass TestSums:\n${each(
        tests,
        (name, [call, result]) =>
          `    @pytest.mark.parametrize("scale", [1])\n    def test_${name}(self, scale):\n        assert tiny.${call} == ${result} * scale\n`,
      )}`,
    }),
    named: (name) => (name === 'mends' ? 'tests/test_sums.py::TestSums::test_mends[1]' : `test_${name}`),
    byHand: '.venv/bin/pytest --cov=tiny --cov-report=html --cov-report=xml',
  },
  Go: {
    isCompiled: true,
    manifests: { 'go.mod': 'module example.com/tiny\n\ngo 1.21\n' },
    unrun: 'sums.go:7-8',
    code: (functions, tests) => ({
      'sums.go': `package tiny\n\n${each(functions, (name, body) => `func ${name}(a, b int) int {\n\treturn ${body}\n}\n`)}`,
      'sums_test.go': `package tiny\n\nimport "testing"\n\n${each(
        tests,
        (name, [call, result]) =>
          `func Test${capital(name)}(t *testing.T) {\n\tt.Run("small numbers", func(t *testing.T) {\n\t\tif ${call} != ${result} {\n\t\t\tt.Error("wrong")\n\t\t}\n\t})\n}\n`,
      )}`,
    }),
    named: (name) => `Test${capital(name)}${name === 'mends' ? '/small numbers' : ''}`,
    byHand: 'go test -coverprofile=cover.out ./...',
  },
  Cargo: {
    isCompiled: true,
    manifests: { 'Cargo.toml': '[package]\nname = "tiny"\nversion = "1.0.0"\nedition = "2021"\n' },
    unrun: 'src/lib.rs:5-6',
    code: (functions, tests) => ({
      'src/lib.rs': `${each(functions, (name, body) => `pub fn ${name}(a: i32, b: i32) -> i32 {\n    ${body}\n}\n`)}
#[cfg(test)]
mod tests {
    use super::*;

${each(tests, (name, [call, result]) => `    #[test]\n    fn ${name}() {\n        assert_eq!(${call}, ${result});\n    }\n`)}}
`,
    }),
    named: (name) => `tests::${name}`,
    byHand: 'cargo test --lib',
  },
  Maven: {
    isCompiled: true,
    manifests: {
      'pom.xml': `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>tiny</artifactId>
  <version>1.0</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source>
    <maven.compiler.target>8</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
  </dependencies>
</project>
`,
    },
    unrun: 'src/main/java/tiny/Sums.java:9',
    code: (functions, tests) => ({
      'src/main/java/tiny/Sums.java': `package tiny;\n\nclass Sums {\n${each(
        functions,
        (name, body) => `  static int ${name}(int a, int b) {\n    return ${body};\n  }\n`,
      )}}\n`,
      'src/test/java/tiny/SumsTest.java': `package tiny;\n\nimport org.junit.*;\n\npublic class SumsTest {\n${each(
        tests,
        (name, [call, result]) =>
          `  @Test\n  public void ${name}() {\n    Assert.assertEquals(${result}, Sums.${call});\n  }\n`,
      )}}\n`,
    }),
    named: (name) => `SumsTest#${name}`,
    byHand: 'mvn --batch-mode --quiet test',
  },
};

/** Other ways to install or start the runners above, where only the detected commands differ. */
export const VARIANTS = {
  'node:test with tsx': {
    ...javascript({ header: NODE_TEST, extension: 'ts' }),
    manifests: {
      'package.json': packageJson({
        scripts: { test: 'node --import tsx --test test/*.test.ts' },
        devDependencies: { tsx: '4.23.18' },
      }),
    },
  },
  'vitest with pnpm, set to bail and to demand full coverage': {
    ...javascript(),
    manifests: {
      'package.json': packageJson({
        scripts: { test: 'vitest --reporter dot test' },
        devDependencies: VERSIONS.vitest,
      }),
      'vitest.config.mjs':
        'export default { test: { globals: true, bail: 1, coverage: { thresholds: { 100: true } } } };\n',
    },
    lock: 'pnpm install --lockfile-only',
  },
  "mocha on Yarn Plug'n'Play": {
    ...javascript(),
    manifests: {
      '.gitignore': '.yarn/\n.pnp.*\n',
      'package.json': packageJson({ scripts: { test: 'mocha' }, devDependencies: VERSIONS.mocha }),
    },
    lock: 'yarn install --no-immutable',
    tools: ['yarn-berry'],
  },
  'pytest with uv': { ...ECOSYSTEMS.pytest, lock: 'uv lock' },
};
