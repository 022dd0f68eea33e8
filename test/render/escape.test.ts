import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  codeSpan,
  defused,
  fenced,
  markdownCode,
  markdownText,
  oneLine,
  printable,
  tableCell,
} from '../../src/render/escape.ts';
import { HOSTILE, markupIn } from './markup.ts';

test.each([
  ['colours', '\x1b[31mred\x1b[0m', 'red'],
  ['a cleared screen', 'a\x1b[2Jb', 'ab'],
  ['a window title', 'a\x1b]0;title\x07b', 'ab'],
  ['a return, a backspace and a bell', 'a\r\b\x07\0b', 'ab'],
  ['an 8-bit sequence', 'a\x9b2Jb', 'ab'],
  ['changes of direction', 'a\u202e\u2066\u200fb', 'ab'],
  ['nothing of plain text', 'größer\n\t日本語 👩‍💻', 'größer\n\t日本語 👩‍💻'],
])('a terminal is spared %s', (_, text, shown) => {
  expect(printable(text)).toBe(shown);
});

test('one line has no breaks', () => {
  expect(oneLine(' a\r\n\tb  c\n')).toBe('a b c');
});

test('no text closes its fence in a prompt', () => {
  expect(fenced('a\n`````\nb')).toBe('``````data\na\n`````\nb\n``````');
});

test.each([
  '@octocat',
  'Fixes #12',
  'closes o/r#12',
  'fixes GH-12',
  'Resolves example.com/o/r/issues/12',
  '@\0octocat',
])('a title of %j reads the same and refers to nothing', (title) => {
  expect(defused(title)).not.toMatch(/@\w|#\d|GH-\d|issues\/\d/);
  expect(defused(title).replaceAll('\u200b', '')).toBe(printable(title));
});

test.each([
  ['snake_case and `a<b>` stay', 'snake_case and `a<b>` stay'],
  ['# Title', '\\# Title'],
  ['12. item', '12\\. item'],
  ['> quote', '&gt; quote'],
  ['a | `b | c`', 'a \\| `b | c`'],
])('%j is written as %j', (text, markdown) => {
  expect(markdownText(text)).toBe(markdown);
});

test('a command stays fit to be copied', () => {
  expect(codeSpan('npx @scope/run | tee log')).toBe('`npx @scope/run | tee log`');
});

test('no mixture of markup survives as text or as code', () => {
  const pieces = fc.constantFrom(...HOSTILE, '`', '``', '\\', ' ', '|', '_', '\n', '\0');
  const property = fc.property(fc.array(pieces), (parts) => {
    const text = parts.join('');
    for (const markdown of [markdownText(text), markdownCode(text)]) {
      expect(markupIn(markdown)).toEqual([]);
      expect(markupIn(tableCell(markdown))).toEqual([]);
      expect(tableCell(markdown)).not.toMatch(/\n|(?<!\\)(\\\\)*\|/);
    }
  });
  fc.assert(property, { seed: 20260101, numRuns: 1000 });
});
