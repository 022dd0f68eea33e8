import { expect, test } from 'vitest';
import { writingCommands } from '../../src/runners/allowed-commands.ts';
import { simpleCommands } from '../../src/runners/simple-commands.ts';
import { write } from '../support/project.ts';
import { makeLaunch } from './support.ts';

test.each([
  ['a 1 && b || c; d | e\nf', ['a 1', 'b', 'c', 'd', 'e', 'f']],
  [`a 'x && y' "p; \\" | q" \\; z`, [`a 'x && y' "p; \\" | q" \\; z`]],
  ['a 2>&1 &> log & b', ['a 2>&1 &> log', 'b']],
  ['(cd pkg && a) && { b; }', ['cd pkg', 'a', 'b']],
  ['X=$(a | b) c', ['a', 'b', 'X=$(a | b) c']],
  ['c "in $(pwd)"', ['pwd', 'c "in $(pwd)"']],
  ['if a; then b; else dot; fi', ['a', 'b', 'dot']],
])('%j is split where the shell would split it', (line, commands) => {
  expect(simpleCommands(line)).toEqual(commands);
});

test.each([
  ['node --test --test-reporter=junit test/*.js', 'node --test'],
  ['npx vitest run --reporter=junit', 'npx vitest'],
  ['JEST_JUNIT="a b" npx jest --ci', 'npx jest'],
  ['.venv/bin/python -m pytest --junitxml=junit.xml', '.venv/bin/python -m pytest'],
  ['A=$(b c) make check > log 2>&1', 'make check'],
])('who may run %j may run %j', (line, plain) => {
  expect(writingCommands(makeLaunch({ commands: [line] }), {})).toContain(plain);
});

test("a writer gets its project's usual test command and what the settings allow, but no bare program", () => {
  const launch = makeLaunch({ commands: ['node scripts/test.js && npx eslint .'] });
  write(launch.cwd, { 'go.mod': '' });
  const allowed = writingCommands(launch, { allow: ['make docs'] });
  expect(allowed).toEqual(expect.arrayContaining(['go test', 'make docs', 'npx eslint .']));
  for (const refused of ['node', 'npx', 'git', 'npm test']) expect(allowed).not.toContain(refused);
});

test('a reader gets none of them', () => {
  expect(writingCommands(makeLaunch({ writes: false }), { allow: ['make docs'] })).toEqual([]);
});
