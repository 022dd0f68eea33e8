import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import matter from 'gray-matter';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.ts';
import { makeProject } from '../support/project.ts';
import { playUntil } from '../support/scripted.ts';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

test('started from source with tsx, its printed commands take a task to all-done', async () => {
  const project = await makeProject();
  await project.ok('create', '--title', 'Add double');
  const args = [fromRoot('scripts/board.ts'), 'pipeline', '1', '--exec', '--brief'];
  const { stdout } = await execa(fromRoot('node_modules/.bin/tsx'), args, { cwd: project.root, env: project.env });
  expect(JSON.parse(stdout).next).toContain('board.ts');
  await playUntil(project, JSON.parse(stdout));
  expect((await project.ok('show', '1')).criteria).toMatchObject([{ status: 'proved' }]);
});

test('SKILL.md is a valid Agent Skill, and names only commands that exist', () => {
  const { data, content } = matter(readFileSync(fromRoot('SKILL.md'), 'utf8'), {});
  expect(data.name).toBe('constellation');
  expect(data.description).toMatch(/^.{1,1024}$/);
  expect(data.compatibility).toMatch(/^.{1,500}$/);
  expect(content.split('\n').length).toBeLessThan(500);
  const named = [...content.matchAll(/constellation ([a-z-]+)/g)].map(([, name]) => name);
  expect(named).toContain('pipeline');
  expect(buildProgram(async () => {}).commands.map((command) => command.name())).toEqual(expect.arrayContaining(named));
});
