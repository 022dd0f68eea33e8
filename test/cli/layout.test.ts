import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { command, line, paragraph, toned } from '../../src/cli/terminal/blocks.ts';
import { render } from '../../src/cli/terminal/layout.ts';
import { widthOf } from '../../src/cli/terminal/width.ts';

const RUNS = { seed: 7, numRuns: 150 };
const SAMPLES = ['word', ' ', 'é', 'e\u0301', 'Жук', '題名', 'ｶﾅ', '한글', '한'.normalize('NFD'), 'สวัสดี', '✓'];
const EMOJI = ['🧾', '👍🏽', '👩‍👩‍👧', '🇯🇵', '❤️', '1️⃣'];
const text = fc.array(fc.constantFrom(...SAMPLES, ...EMOJI), { maxLength: 60, size: 'max' }).map((all) => all.join(''));
const at = (columns, blocks, colour = false) => render(blocks, { columns, colour });

test.each([...SAMPLES, ...EMOJI])('%s is as wide as string-width says', (sample) => {
  expect(widthOf(sample)).toBe(stringWidth(sample));
});

test('wrapping keeps every line on the screen, and loses nothing but spaces', () => {
  fc.assert(
    fc.property(text, fc.integer({ min: 30, max: 100 }), (words, columns) => {
      const output = at(columns, [{ rows: [['題', words]], indent: 2 }]);
      for (const each of output.split('\n')) expect(stringWidth(each)).toBeLessThanOrEqual(columns);
      expect(output.replace(/\s/g, '')).toBe(`題${words}`.replace(/\s/g, ''));
    }),
    RUNS,
  );
});

test('a clipped row is one line, whole or ending in an ellipsis', () => {
  fc.assert(
    fc.property(text, (words) => {
      const output = at(40, [{ rows: [['id', words]], clips: true }]);
      expect(stringWidth(output)).toBeLessThanOrEqual(40);
      expect(output === `id  ${words}`.trimEnd() || output.endsWith('…')).toBe(true);
      expect(`id  ${words}`.startsWith(output.replace(/…$/, ''))).toBe(true);
    }),
    RUNS,
  );
});

test('columns line up across wide characters, figures stand to the right, and an empty column takes no room', () => {
  const rows = [
    ['題名', '', '5', 'a'],
    ['abc', '', '120', 'b'],
    ['x', 'a last cell widens no column'],
  ];
  expect(at(80, [{ rows, figuresFrom: 2 }])).toBe('題名    5  a\nabc   120  b\nx     a last cell widens no column');
});

test('a command is never broken, and a paragraph keeps its lines and their indents', () => {
  const long = `constellation resume TASK-001 --note 'how to go on'`;
  expect(at(30, [line(['Run: ', command(long)]), paragraph('a\n\n  b')])).toBe(`Run:\n${long}\na\n\n  b`);
});

test("our colours show while a text's own escapes and line breaks do not", () => {
  const blocks = [line(toned('bad', 'a\u001b[32mb\u001b]8;;x\u0007c\u009b2J\r\n\u202ed'))];
  expect(at(80, blocks, true)).toBe('\u001b[31mabc d\u001b[39m');
  expect(at(80, blocks)).toBe('abc d');
});

test('colour changes nothing but the colour', () => {
  fc.assert(
    fc.property(text, text, (first, second) => {
      const blocks = [{ rows: [[toned('good', 'id'), [toned('quiet', first), second]]] }];
      expect(stripVTControlCharacters(at(40, blocks, true)).replace(/ +$/gm, '')).toBe(at(40, blocks));
    }),
    RUNS,
  );
});
