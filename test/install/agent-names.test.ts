import { expect, test } from 'vitest';
import { hook, repository } from '../messages/support.ts';

test("an agent keeps its inbox from its harness's name to another and back, unless another harness needs it", async () => {
  const project = await repository();
  const greeting = async (...args) =>
    (await hook(project, 'session-start', { session_id: 'a' }, args)).json.hookSpecificOutput.additionalContext;
  await project.ok('say', '--channel', 'a', '@claude look');
  await greeting();

  await project.ok('install', 'mcp', '--agent', 'neo');
  expect(await greeting('--agent', 'neo')).toMatch(/you are "neo".*\nYou have 1 unread/);
  await project.ok('uninstall', 'mcp');
  await project.ok('install', 'mcp');
  expect(await greeting()).toMatch(/you are "claude".*\nYou have 1 unread/);

  await project.ok('install', 'mcp', '--agent', 'neo', '--harness', 'claude', '--harness', 'codex');
  await project.ok('install', 'mcp', '--agent', '', '--harness', 'claude');
  expect((await hook(project, 'session-start', { session_id: 'b' })).stdout).toBe('');
  expect(await greeting('--agent', 'neo')).toMatch(/you are "neo".*\nYou have 1 unread/);
});
