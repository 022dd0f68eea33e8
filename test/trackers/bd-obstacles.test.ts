import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, write } from '../support/project.ts';
import { beadsProject, build, issueOf } from './bd-project.ts';

test('where only held children remain it is blocked, names each, and goes on once one is free', async () => {
  const { project, bd } = await beadsProject({
    'app-out': {},
    'app-f.1': { issue_type: 'epic', blockers: ['app-out'] },
    'app-f.1.1': {},
    'app-f.2': { status: 'deferred' },
    'app-f.3': { status: 'in_progress', assignee: 'bob' },
  });
  const blocked = await project.act('mission', 'app-f');
  expect([blocked.action, blocked.exitCode]).toEqual(['blocked', 3]);
  for (const reason of ['app-f.1 is blocked by app-out', 'app-f.2 is deferred', 'app-f.3 is claimed by bob'])
    expect(blocked.error).toContain(reason);
  await bd('close', 'app-out');
  expect(issueOf(await project.act('mission', 'app-f'))).toBe('app-f.1.1');
});

test('a child that Beads will not close holds up no other, and only the end', async () => {
  const { project, bd, statuses } = await beadsProject({ 'app-f.1': { assignee: 'bob' }, 'app-f.2': {} });
  const second = await build(project, await project.act('mission', 'app-f'));
  expect(issueOf(second)).toBe('app-f.2');
  expect(await build(project, second)).toMatchObject({
    action: 'blocked',
    error: expect.stringMatching(/app-f cannot be closed.*assignee is "bob"/),
  });
  await bd('close', '--actor=bob', 'app-f.1');
  expect(await project.act('mission', 'app-f')).toMatchObject({ action: 'all-done', summary: { tasks: 2 } });
  expect(await statuses()).toEqual({ 'app-f': 'closed', 'app-f.1': 'closed', 'app-f.2': 'closed' });
});

test('an imported task is reused and brought up to date; cancelling gives its issues back', async () => {
  const { project, bd, statuses } = await beadsProject({
    'app-out': {},
    'app-f.1': { blockers: ['app-out'] },
    'app-f.2': {},
  });
  await project.ok('import', '.beads/issues.jsonl');
  const imported = await project.ok('show', 'app-f');
  await bd('close', 'app-out');
  await bd('close', 'app-f.2');
  expect((await project.act('mission', 'app-f')).task).toBe(imported.subtasks[0].id);
  expect((await project.ok('show', imported.id)).subtasks.map(({ state }) => state)).toEqual(['planned', 'done']);
  expect(await project.ok('list')).toHaveLength(2);
  await project.ok('cancel', imported.id);
  expect(await statuses()).toMatchObject({ 'app-f': 'open', 'app-f.1': 'open' });
  await project.act('resume', 'app-f');
  expect(await statuses()).toMatchObject({ 'app-f': 'in_progress', 'app-f.1': 'in_progress' });
});

test('a mission on an imported task by its own id needs no bd', async () => {
  const { project, statuses } = await beadsProject({ 'app-f.1': {} });
  await project.ok('import', '.beads/issues.jsonl');
  const scout = await project.act('mission', '1');
  expect([scout.agent, issueOf(scout)]).toEqual(['scout', undefined]);
  expect(await statuses()).toEqual({ 'app-f': 'open', 'app-f.1': 'open' });
});

test("no issue is built twice, nor before its blocker's pull request is merged", async () => {
  const { project } = await beadsProject({
    'app-f.1': { issue_type: 'feature' },
    'app-f.1.1': {},
    'app-f.2': { blockers: ['app-f.1'] },
  });
  const inner = await project.act('mission', 'app-f.1');
  expect((await project.act('mission', 'app-f')).error).toBe('app-f.1 is already being built as TASK-001.');
  const { pr } = await build(project, inner);
  expect((await project.act('mission', 'app-f')).error).toContain('comes after TASK-001');
  project.git('merge', pr.branch);
  expect(issueOf(await project.act('mission', 'app-f'))).toBe('app-f.2');
});

test('every child is read, however many, and whatever bd is set to', async () => {
  const children = Array.from({ length: 120 }, (_, index) => [`app-f.${index + 1}`, {}]);
  const env = { BEADS_MAX_ROWS: '10', BD_JSON_ENVELOPE: '1' };
  const { project } = await beadsProject(Object.fromEntries(children), { env });
  expect(issueOf(await project.act('mission', 'app-f'))).toBe('app-f.1');
  expect((await project.ok('show', 'app-f')).subtasks).toHaveLength(120);
});

test('an id that is unknown, cut short, a flag, closed or childless is bad input, and makes no task', async () => {
  const { project } = await beadsProject({ 'app-over': { status: 'closed' } });
  const errors = {
    'app-nope': 'has no issue',
    'app-ove': 'Did you mean app-over?',
    '--help': 'has no issue',
    'app-over': 'is closed',
    'app-f': 'no open children',
  };
  for (const [id, error] of Object.entries(errors))
    expect(await project.run(['mission', '--', id])).toMatchObject({
      exitCode: 2,
      stdout: expect.stringContaining(error),
    });
  expect(await project.ok('list')).toEqual([]);
});

test('a missing database, a missing bd and another program of that name are blocked', async () => {
  const { project } = await beadsProject();
  const folder = tempFolder();
  const attempt = async (env) => (await project.run(['mission', 'app-f'], { env })).json;
  expect(await attempt()).toMatchObject({ action: 'blocked', error: expect.stringContaining('no beads database') });
  expect(await attempt({ PATH: folder })).toMatchObject({
    action: 'blocked',
    hint: expect.stringContaining('@beads/bd'),
  });
  write(folder, { bd: '#!/bin/sh\necho back to a parent folder\n' });
  chmodSync(join(folder, 'bd'), 0o755);
  expect(await attempt({ PATH: folder })).toMatchObject({
    action: 'blocked',
    error: expect.stringContaining('cannot be read'),
  });
});
