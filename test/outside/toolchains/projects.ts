import { JAVASCRIPT_PROJECTS } from './javascript-projects.ts';
import type { TinyProject } from './project.ts';

const pytest: TinyProject = {
  name: 'pytest',
  files: {
    '.gitignore': '.venv/\n*.egg-info/\n__pycache__/\n',
    'pyproject.toml': `[build-system]
requires = ["flit_core"]
build-backend = "flit_core.buildapi"

[project]
name = "tiny"
version = "1.0"
description = "Adds"
requires-python = ">=3.9"

[tool.pytest.ini_options]
addopts = "-x"
`,
    'src/tiny/__init__.py': 'def add(a, b):\n    return a + b\n\ndef unused():\n    return 0\n',
    'tests/test_add.py': `import pytest
from tiny import add

class TestAdd:
    @pytest.mark.parametrize("path", [__file__])
    def test_sums(self, path):
        assert add(1, 2) == 3

@pytest.mark.skip
def test_later():
    pass
`,
  },
  passing: ['tests/test_add.py > TestAdd > test_sums[tests/test_add.py]'],
  skipped: ['tests/test_add.py > test_later'],
  testFile: 'tests/test_add.py',
  failing: {
    path: 'tests/test_wrong.py',
    text: 'from tiny import add\n\ndef test_wrong():\n    assert add(1, 2) == 4\n',
    id: 'tests/test_wrong.py > test_wrong',
    message: /assert 3 == 4/,
  },
  broken: { path: 'tests/test_absent.py', text: 'from tiny import absent\n', id: 'tests/test_absent.py' },
  source: { path: 'src/tiny/__init__.py', coveredLine: 2, uncoveredLine: 5 },
};

const go: TinyProject = {
  name: 'go',
  files: {
    'go.mod': 'module example.com/tiny\n\ngo 1.21\n',
    'add.go': 'package tiny\n\nfunc Add(a, b int) int {\n\treturn a + b\n}\n\nfunc Unused() int {\n\treturn 0\n}\n',
    'add_test.go': `package tiny

import "testing"

func TestAdd(t *testing.T) {
	if Add(1, 2) != 3 {
		t.Fail()
	}
}

func TestLater(t *testing.T) { t.Skip() }
`,
  },
  passing: ['example.com/tiny > TestAdd'],
  skipped: ['example.com/tiny > TestLater'],
  testFile: null,
  failing: {
    path: 'wrong/wrong_test.go',
    text: 'package wrong\n\nimport "testing"\n\nfunc TestWrong(t *testing.T) { t.Error("not four") }\n',
    id: 'example.com/tiny/wrong > TestWrong',
    message: /not four/,
  },
  broken: {
    path: 'broken/broken_test.go',
    text: 'package broken\n\nimport "testing"\n\nfunc TestBroken(t *testing.T) { Absent() }\n',
    id: 'example.com/tiny/broken > TestMain',
  },
  source: { path: 'add.go', coveredLine: 4, uncoveredLine: 8 },
};

const cargo: TinyProject = {
  name: 'cargo',
  files: {
    '.gitignore': 'target/\n',
    'Cargo.toml': '[package]\nname = "tiny"\nversion = "1.0.0"\nedition = "2021"\n',
    'src/lib.rs': `pub fn add(a: i32, b: i32) -> i32 {
    a + b
}
pub fn unused() -> i32 {
    0
}

#[cfg(test)]
mod tests {
    #[test]
    fn sums() {
        assert_eq!(super::add(1, 2), 3);
    }
}
`,
  },
  lock: 'cargo generate-lockfile',
  passing: ['src/lib.rs > tiny > tests > sums'],
  // nextest leaves ignored tests out of its report.
  skipped: [],
  testFile: 'src/lib.rs',
  failing: {
    path: 'tests/wrong.rs',
    text: '#[test]\nfn is_wrong() {\n    assert_eq!(tiny::add(1, 2), 4, "not four");\n}\n',
    id: 'tests/wrong.rs > tiny::wrong > is_wrong',
    message: /not four/,
  },
  broken: { path: 'tests/broken.rs', text: 'use tiny::absent;\n', id: null },
  source: { path: 'src/lib.rs', coveredLine: 2, uncoveredLine: 5 },
};

const javaTest = (name: string, body: string): string =>
  `package tiny;\n\nimport org.junit.*;\n\npublic class ${name} {\n  ${body}\n}\n`;

const maven: TinyProject = {
  name: 'maven',
  files: {
    '.gitignore': 'target/\n',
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
    'src/main/java/tiny/Add.java': `package tiny;

class Add {
  static int add(int a, int b) { return a + b; }
  static int unused() { return 0; }
}
`,
    'src/test/java/tiny/AddTest.java': javaTest(
      'AddTest',
      '@Test public void sums() { Assert.assertEquals(3, Add.add(1, 2)); }\n  @Ignore @Test public void later() {}',
    ),
  },
  passing: ['src/test/java/tiny/AddTest.java > tiny.AddTest > sums'],
  skipped: ['src/test/java/tiny/AddTest.java > tiny.AddTest > later'],
  testFile: 'src/test/java/tiny/AddTest.java',
  failing: {
    path: 'src/test/java/tiny/WrongTest.java',
    text: javaTest('WrongTest', '@Test public void isWrong() { Assert.assertEquals("not four", 4, Add.add(1, 2)); }'),
    id: 'src/test/java/tiny/WrongTest.java > tiny.WrongTest > isWrong',
    message: /not four/,
  },
  broken: { path: 'src/test/java/tiny/BrokenTest.java', text: javaTest('BrokenTest', 'Absent field;'), id: null },
  source: { path: 'src/main/java/tiny/Add.java', coveredLine: 4, uncoveredLine: 5 },
};

export const PROJECTS: Record<string, TinyProject> = {
  ...JAVASCRIPT_PROJECTS,
  pytest,
  'pytest with uv': { ...pytest, name: 'pytest (uv)', lock: 'uv lock' },
  go,
  cargo,
  maven,
};
