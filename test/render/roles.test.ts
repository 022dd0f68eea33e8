import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { AGENTS } from '../../src/core/vocabulary.ts';
import { readRole } from '../../src/render/roles.ts';
import { InputError } from '../../src/system/errors.ts';

const root = mkdtempSync(join(tmpdir(), 'constellation-roles-'));
const shipped = (agent) => readRole(import.meta.dirname, agent);

afterAll(() => rmSync(root, { recursive: true }));

function overridden(content) {
  mkdirSync(join(root, '.constellation', 'roles'), { recursive: true });
  writeFileSync(join(root, '.constellation', 'roles', 'vega.md'), content);
  return readRole(root, 'vega');
}

test.each(AGENTS)("%s's role has 250 to 1,100 words, and no front matter left in it", (agent) => {
  const { instructions } = shipped(agent);
  expect(instructions).toMatch(new RegExp(`^# You are (the )?${agent}`, 'i'));
  expect(instructions.split(/\s+/).length).toBeGreaterThanOrEqual(250);
  expect(instructions.split(/\s+/).length).toBeLessThanOrEqual(1100);
});

test('Vega starts on standard, and Rigel on default', () => {
  expect([shipped('vega').model, shipped('rigel').model]).toEqual(['standard', 'default']);
});

test.each([
  ['both', '---\nmodel: deep\n---\nPlan.\nWell.', 'deep', 'Plan.\nWell.'],
  ['both, from Windows', '\uFEFF---\r\nmodel: Deep\r\n---\r\nPlan.\r\nWell.\r\n', 'deep', 'Plan.\nWell.'],
  ['the text', 'Plan.\n\n---\n\nWell.', 'standard', 'Plan.\n\n---\n\nWell.'],
  ['the model', '---\nmodel: deep\n---\n', 'deep', shipped('vega').instructions],
  ['nothing', '', 'standard', shipped('vega').instructions],
])("a repository's file overrides %s", (_, content, model, instructions) => {
  expect(overridden(content)).toEqual({ model, instructions });
  expect(readRole(root, 'rigel')).toEqual(shipped('rigel'));
});

test.each(['js', 'javascript', 'JS', ' js'])('front matter that opens with ---%s never runs', (language) => {
  expect(() => overridden(`---${language}\n{model: (globalThis.roleRan = 'deep')}\n---\nPlan.`)).toThrow(
    /must be YAML/,
  );
  expect(globalThis.roleRan).toBeUndefined();
});

test.each([
  ['an unknown model', '---\nmodel: opus\n---\nPlan.', /default, standard, deep/],
  ['broken YAML', '---\nmodel: [\n---\nPlan.', /vega\.md cannot be read/],
  ['front matter that never closes', '---\nRule: plan well.', /never closes/],
  ['bytes that are no text', Buffer.from([0xff, 0xfe, 0xfd]), /vega\.md cannot be read/],
])('a file with %s is refused', (_, content, message) => {
  expect(() => overridden(content)).toThrow(InputError);
  expect(() => overridden(content)).toThrow(message);
});
