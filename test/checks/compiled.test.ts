import { expect, test } from 'vitest';
import { changesOnlyTests, takeApart } from '../../src/checks/compiled/inline-tests.ts';
import { blankOut } from '../../src/checks/compiled/items.ts';
import { compileErrors, rejectedSpans } from '../../src/checks/compiled/pruning.ts';

const squeezed = (text) => text.replace(/\s+/g, ' ').trim();

const CODE = `//! A crate.
#![deny(unused)]
pub fn brace<'a>(text: &'a str) -> bool {
    text == "}" || text == r#"#[cfg(test)] " {"# || text.ends_with('{') // }
}
#[cfg(not(test))]
const LIMIT: i32 = 1;
`;
const TESTS = `/// Why.
#[allow(dead_code)]
#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn closes() { assert!(super::brace("}")); }
}
#[cfg(test)]
use std::{fmt, io};
#[tokio::test]
async fn alone() {}
`;

test('a Rust file comes apart into code and tests, whatever its literals and comments hold', () => {
  const { code, tests } = takeApart('src/lib.rs', `${CODE}${TESTS}pub fn last() {}\n`);
  expect(squeezed(code)).toBe(squeezed(`${CODE}pub fn last() {}`));
  expect(squeezed(tests)).toBe(squeezed(TESTS));
});

test.for([
  ['a test', `${CODE}\n${TESTS.replace('closes', 'ends')}`, true],
  ['code after the tests', `${CODE}${TESTS}fn more() {}\n`, false],
  ['a string in the code', `${CODE.replace('"}"', '"} "')}${TESTS}`, false],
])('an edit of %s', ([, edited, onlyTests]) => {
  const [before, after] = [CODE + TESTS, edited].map((text) => takeApart('lib.rs', text));
  expect(changesOnlyTests({ path: 'lib.rs', from: 'lib.rs', before, after })).toBe(onlyTests);
});

test('the places of errors are read, but not of warnings, failures or other projects', () => {
  const output = `./a_test.go:5:2: undefined: Double
    b_test.go:9: wrong
warning: unused import
 --> src/b.rs:1:5
error[E0425]: cannot find function \`double\`
  --> src/lib.rs:12:20
[WARNING] /app/src/test/java/BTest.java:[3,1] deprecated
[ERROR] /app/src/test/java/ATest.java:[7,31] cannot find symbol
[ERROR] /other/CTest.java:[1,1] cannot find symbol`;
  expect(compileErrors(output, '/app')).toEqual([
    { path: 'a_test.go', line: 5, column: 2 },
    { path: 'src/lib.rs', line: 12, column: 20 },
    { path: 'src/test/java/ATest.java', line: 7, column: 31 },
  ]);
});

// ^ marks an error, and «» what must go for it.
test.for([
  ['a_test.go', true, 'package a\n\n«func TestA(t *T) {\n\tif ^B(`}`) {\n\t}\n}»\nfunc TestC(t *T) {}\n'],
  ['a_test.go', true, 'package a\n\nimport (\n\t«^"fmt"»\n\t"testing"\n)\n'],
  ['ATest.java', true, "class ATest {\n  «@Test(a = {1})\n  void a() { ^b('}'); }»\n  @Test void c() {}\n}\n"],
  ['tests/a.rs', true, 'use tiny::{add, «^double,» half};\n'],
  ['src/lib.rs', false, '#[cfg(test)]\nmod tests {\n  «/// A.\n  #[test]\n  fn a() { ^b(); }»\n  fn c() {}\n}\n'],
  ['src/lib.rs', false, 'fn product() { ^b(); }\n'],
  ['a.go', false, 'package a\n\nfunc A() { ^B() }\n'],
])('in %s, only the test code around an error is taken out (%#)', ([path, isTestFile, marked]) => {
  const before = marked.replace(/[«»]/g, '').split('^')[0].split('\n');
  const error = { path, line: before.length, column: before.at(-1).length + 1 };
  const text = marked.replace(/[«»^]/g, '');
  const left = blankOut(text, rejectedSpans(path, text, [error], isTestFile));
  expect(squeezed(left)).toBe(squeezed(marked.replace(/«.*»|\^/gs, '')));
});
