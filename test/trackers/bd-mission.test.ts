import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { report } from '../support/project.ts';
import { beadsProject, build, issueOf } from './bd-project.ts';

const CRITICAL = [{ severity: 'critical', where: 'a.js:1', text: 'an injection' }];

test('a runner takes unblocked descendants by priority, and closes each, their group and the feature', async () => {
  const { project, all, starts } = await beadsProject(
    {
      'app-f.1': { priority: 4 },
      'app-f.2': { priority: 0, blockers: ['app-f.3'] },
      'app-f.3': { priority: 0, issue_type: 'epic' },
      'app-f.3.1': { priority: 3 },
      'app-f.4': { status: 'closed' },
      'app-other': { priority: 0 },
    },
    { env: { BD_EXPORT_AUTO: 'true' } },
  );
  const done = await project.act('mission', 'app-f', '--runner', 'scripted');
  expect(done).toMatchObject({ action: 'all-done', summary: { tasks: 3 } });
  const workers = starts().filter(({ agent }) => agent === 'worker');
  expect(workers.map(issueOf)).toEqual(['app-f.3.1', 'app-f.2', 'app-f.1']);
  for (const { prompt } of starts()) expect(prompt).toContain('The feature, TASK-001: `bd show app-f`');
  const issues = await all();
  expect(Object.keys(issues).filter((id) => issues[id].status !== 'closed')).toEqual(['app-other']);
  expect(issues['app-f.2'].close_reason).toContain('constellation/TASK-001');
  expect(project.git('status', '--porcelain')).toBe('');
});

test('calls at once mirror the feature once, and its ids work in other commands and in a worktree', async () => {
  const { project, statuses } = await beadsProject({
    'app-f.1': { description: 'The first half.' },
    'app-f.2': { acceptance_criteria: '- It rounds down' },
  });
  const answers = await Promise.all([1, 2, 3].map(() => project.act('mission', 'app-f')));
  expect(answers.map(({ run }) => run)).toEqual(Array(3).fill('TASK-001.r1'));
  expect(await project.ok('list')).toHaveLength(1);
  expect(await statuses()).toEqual({ 'app-f': 'in_progress', 'app-f.1': 'in_progress', 'app-f.2': 'open' });
  const [scout] = answers;
  expect(scout.prompt).toContain('The first half.');
  expect(scout.prompt).not.toContain('It rounds down');
  expect(await project.ok('show', 'app-f.2')).toMatchObject({
    id: 'TASK-001-02',
    criteria: [{ text: 'It rounds down' }],
  });
  expect((await project.shell('bd show --json app-f.1', { cwd: scout.cwd }))[0].status).toBe('in_progress');
  writeFileSync(scout.reportFile, report({ verdict: 'COMPLETE' }));
  const worker = await project.act('auto-process', 'app-f.1', 'scout', '--report-file', scout.reportFile);
  expect(worker).toMatchObject({ agent: 'worker', task: 'TASK-001-01' });
  expect(await project.act('mission', 'app-f.1')).toMatchObject({ run: worker.run, resumed: true });
});

test('follows children that are added, closed, deleted, reprioritised or reopened meanwhile', async () => {
  const { project, bd, statuses } = await beadsProject({
    'app-f.1': { priority: 0 },
    'app-f.2': { priority: 1 },
    'app-f.3': { priority: 1 },
    'app-f.4': { priority: 4 },
  });
  const first = await project.act('mission', 'app-f');
  const added = await bd('create', '--parent=app-f', '--title=Added', '--priority=2');
  await bd('close', 'app-f.2');
  await bd('delete', '--force', 'app-f.3');
  await bd('update', '--priority=1', 'app-f.4');
  const second = await build(project, first);
  expect(issueOf(second)).toBe('app-f.4');
  const third = await build(project, second);
  expect(issueOf(third)).toBe(added.id);
  await bd('update', '--status=open', 'app-f.1');
  const again = await build(project, third);
  expect(again).toMatchObject({ agent: 'scout', task: first.task });
  expect((await build(project, again)).action).toBe('all-done');
  expect(new Set(Object.values(await statuses()))).toEqual(new Set(['closed']));
  expect((await project.ok('show', 'app-f.3')).state).toBe('cancelled');
});

test('a crash before bd close mends itself, and a child that comes after the end reopens the feature', async () => {
  const { project, bd, statuses } = await beadsProject({ 'app-f.1': {} });
  const first = await project.act('mission', 'app-f');
  await expect(build(project, first, { env: { CRASH: 'before-close' } })).rejects.toThrow('No JSON');
  expect((await project.ok('show', 'app-f.1')).state).toBe('done');
  expect((await statuses())['app-f.1']).toBe('in_progress');
  expect(await project.act('mission', 'app-f')).toMatchObject({ action: 'all-done', summary: { tasks: 1 } });
  expect(await statuses()).toEqual({ 'app-f': 'closed', 'app-f.1': 'closed' });

  await bd('create', '--parent=app-f', '--title=An afterthought');
  const more = await project.act('mission', 'app-f');
  expect(await statuses()).toMatchObject({ 'app-f': 'in_progress', 'app-f.2': 'in_progress' });
  expect(await build(project, more)).toMatchObject({ task: 'TASK-001', summary: { tasks: 2 } });
  expect((await statuses())['app-f']).toBe('closed');
});

test('an escalation files one bug, even across a crash, and it closes with its subtask', async () => {
  const title = `--help $(touch x) ${'é'.repeat(240)}`;
  const { project, all, statuses } = await beadsProject({ 'app-f.1': { title } });
  const first = await project.act('mission', 'app-f');
  await expect(build(project, first, { findings: CRITICAL, env: { CRASH: 'after-create' } })).rejects.toThrow(
    'No JSON',
  );
  expect(await project.act('mission', 'app-f')).toMatchObject({
    action: 'stop',
    reason: expect.stringContaining('app-f.2'),
  });
  expect((await all())['app-f.2']).toMatchObject({
    issue_type: 'bug',
    parent: 'app-f',
    status: 'open',
    title: expect.stringContaining('--help $(touch x) é'),
    description: expect.stringMatching(/an injection[\s\S]*app-f\.1/),
  });
  const done = await build(project, await project.act('resume', 'app-f'));
  expect(done).toMatchObject({ action: 'all-done', summary: { tasks: 1 } });
  expect(await statuses()).toEqual({ 'app-f': 'closed', 'app-f.1': 'closed', 'app-f.2': 'closed' });
});
