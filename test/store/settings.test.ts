import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSettings } from '../../src/store/settings.ts';
import { makeProject, tempFolder, write } from '../support/project.ts';

function read(content) {
  const root = join(tempFolder(), 'app');
  write(root, content === undefined ? {} : { 'constellation.json': content });
  return readSettings({ root });
}

test('every key is optional, and the caps are on by default', () => {
  expect(read(undefined)).toMatchObject({
    limits: { retries: 3, runs: 40, usd: 25 },
    copy: [],
    worktrees: expect.stringMatching(/app\.worktrees$/),
  });
});

test('a file saved on Windows reads the same', () => {
  expect(read('\ufeff{\r\n"copy": [".\\\\config\\\\.env"],\r\n"test": false\r\n}\r\n')).toMatchObject({
    copy: ['config/.env'],
    testsWaived: true,
  });
});

test.each([
  ['{"bsae": "main"}', 'did you mean "base"'],
  ['{"test": {"mincoverage": 1}}', 'did you mean "test.minCoverage"'],
  ['{"limits": {"retry": 1}}', 'did you mean "limits.retries"'],
  ['{"runners": {"mine": {"comand": ["x"]}}}', 'did you mean "runners.mine.command"'],
  ['{"limits": {"runs": "many"}}', 'limits.runs'],
  ['{"test": {"select": "jest"}}', '{files}'],
  ['{"test": {"junit": "../junit.xml"}}', 'inside the repository'],
  ['{"channel": "team chat"}', 'channel: expected up to 64 letters'],
  ['{"worktrees": "trees"}', 'outside the checkout'],
  ['{"base": "main", // ours\n}', 'not JSON'],
  ['[]', 'expected object'],
])('%s is refused, naming the cause', (content, cause) => {
  expect(() => read(content)).toThrow(cause);
});

test('broken settings change nothing, and init does not overwrite them', async () => {
  const project = await makeProject();
  await project.ok('create', '--title', 'a');
  const [board, broken] = [project.read('board.json'), '{ // mine\n}'];
  write(project.root, { 'constellation.json': broken });
  for (const args of [
    ['pipeline', '1', '--exec'],
    ['init', '--json'],
    ['cancel', '1', '--json'],
  ]) {
    expect(await project.run(args)).toMatchObject({
      exitCode: 2,
      json: { error: expect.stringContaining('constellation.json') },
    });
  }
  expect([project.read('board.json'), project.read('constellation.json')]).toEqual([board, broken]);
});
