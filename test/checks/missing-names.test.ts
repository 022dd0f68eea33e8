import { expect, test } from 'vitest';
import { missingNameJudge } from '../../src/checks/missing-names.ts';
import { testCase } from './cases.ts';

const OLD = 'def add(a, b):\n    return a + b\n';
const SOURCES = [
  { path: 'calc.py', before: OLD, after: `${OLD}\ndef double(n):\n    return n * 2\n` },
  { path: 'a.js', before: 'exports.add = 1;\n', after: 'exports.add = 2;\nfunction parse() { return 1; }\n' },
];
const TEXTS = [
  'def test_there(n):\n    assert "double" in dir(calc)\n\ndef test_adds():\n    # Unlike double\n    assert add(1, 1) == 3\n\ndef test_last():\n    double(1)\n',
  "test('reads', () => {\n  assert.equal(JSON.parse('2'), lib.add);\n});\ntest(name, () => expect(lib.parse).toBeDefined());\n",
];

test.for([
  ['test_there[1]', 'AssertionError', true],
  ['test_adds', 'assert 2 == 3', false],
  ['test_adds', "AttributeError: module 'calc' has no attribute 'LIMIT'", true],
  ['reads', '2 == 1', false],
  ['reads', 'TypeError: list.map is not a function\n at add (a.js:3:9)', false],
  ['reads', 'TypeError: lib.map is not a function\n at test/data.js:3:9', true],
  ['a name made at run time', 'expected undefined to be defined', true],
  ['a name made at run time', 'expected 1 to be 2', false],
])('"%s", failing with %j, lacks a name: %s', async ([name, message, expected]) => {
  expect((await missingNameJudge(SOURCES, TEXTS))(testCase(name), message)).toBe(expected);
});
