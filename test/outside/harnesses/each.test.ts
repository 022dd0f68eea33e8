import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claude, codex, gemini, makeTalkingProject, makeUser, opencode, printedUrl } from './sessions.ts';

test.each([claude, opencode])('$name works with all that was installed', async (cli) => {
  const project = await makeTalkingProject();
  await expectWholeSession(project, cli, await makeUser(project, cli));
});

// These two keep variables from an MCP server, so the token arrives only if `install` has named it.
test.each([codex, gemini])('$name works with all that was installed, through a server', async (cli) => {
  const project = await makeTalkingProject();
  const { token } = await project.ok('token', 'issue', cli.name);
  const server = project.start(['serve', '--port', '0']);
  onTestFinished(() => void server.kill());
  const remote = { flags: ['--server', await printedUrl(server)], variables: { CONSTELLATION_TOKEN: token } };
  await expectWholeSession(project, cli, await makeUser(project, cli, remote));
});

/** It gets the digest and the skills, calls a tool, writes in the worktree folder, and is told of news once. */
async function expectWholeSession(project, cli, user) {
  await project.ok('say', '--channel', 'general', 'Prices are in cents.');
  const report = join(project.home, 'app.worktrees', 'report.md');
  const requests = await user.session([
    cli.call('send_message', { channel: 'general', text: 'I am on it.' }),
    cli.write(report, 'Written.'),
    async () => {
      await project.ok('say', '--to', cli.name, 'Round half up.');
      return { text: 'Finished.' };
    },
  ]);

  const expected = ['Prices are in cents.', 'mission-orchestrated', 'constellation-etiquette'];
  expect.soft(expected.filter((text) => requests[0].raw.includes(text))).toEqual(expected);
  expect.soft(JSON.stringify(await project.ok('channel', 'general')), requests[1].results[0]).toContain('I am on it.');
  expect.soft(existsSync(report), requests[2].results[1]).toBe(true);
  expect(requests.map(({ raw }) => raw.includes('Round half up.'))).toEqual([false, false, false, true]);
}
