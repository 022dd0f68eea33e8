import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, write } from '../support/project.ts';
import { backlogTask, beads, issue, taskMaster } from './sources.ts';

const created_at = '2025-01-01T00:00:00.000Z';

test('a dry run reports what the import then does, and an export makes the same board', async () => {
  const [project, other] = await Promise.all([makeProject(), makeProject()]);
  write(project.home, {
    source: beads(issue('a', { created_at, labels: ['x'] }), issue('a1', { parent: 'a', after: ['z'] })),
  });
  const empty = project.read('board.json');
  const preview = await project.ok('import', '../source', '--dry-run');
  expect(project.read('board.json')).toBe(empty);
  expect(preview).toMatchObject({ format: 'beads', tasks: 1, subtasks: 1, added: 2, fieldsLeftOut: { labels: 1 } });
  expect(await project.ok('import', '../source')).toEqual({ ...preview, dryRun: false });
  expect((await project.run(['import', '../source'])).stdout).toMatch(/2 unchanged.*name nothing.*a1 after z/s);
  expect(await project.ok('create', '--title', 'Mine')).toMatchObject({ id: 'TASK-002' });

  const { stdout, json } = await project.run(['export']);
  expect(json.tasks[0]).toMatchObject({ id: 'TASK-001', updatedAt: created_at });
  await other.run(['import', '-'], { input: stdout });
  expect((await other.run(['export'])).stdout).toBe(stdout);
});

test('files saved on Windows are the same tasks, and a broken one changes nothing', async () => {
  const project = await makeProject();
  const files = {
    beads: beads(issue('a'), issue('b', { after: ['a'] })),
    master: taskMaster({ id: 1, title: 'Größe', details: 'One\ntwo' }),
    'backlog/config.yml': 'statuses:\n  - Idea\n  - Shipped\n',
    'backlog/tasks/task-1 - a.md': backlogTask(
      'task-1',
      'assignee: @a\nstatus: Shipped',
      'One\ntwo\n\n## Acceptance Criteria\n- [ ] Works',
    ),
  };
  const importAll = async () => {
    const reports = [];
    for (const name of ['beads', 'master', 'backlog'])
      reports.push(await project.ok('import', join(project.home, name)));
    return reports;
  };
  write(project.home, files);
  expect(await importAll()).toMatchObject([{ added: 2 }, { added: 1 }, { added: 1, finished: 1 }]);
  const board = project.read('board.json');
  for (const [name, text] of Object.entries(files))
    write(project.home, { [name]: `\ufeff${text.replaceAll('\n', '\r\n')}` });
  expect(await importAll()).toMatchObject([{ unchanged: 2 }, { unchanged: 1 }, { unchanged: 1 }]);

  write(project.home, { 'backlog/tasks/task-2 - b.md': backlogTask('task-2') });
  for (const [content, cause] of [
    ['---\nid: [\n---\n', ', line 3'],
    ['x'.repeat(5 * 2 ** 20), ' is too large'],
  ]) {
    write(project.home, { 'backlog/tasks/task-3 - c.md': content });
    const refused = await project.run(['import', '../backlog']);
    expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`task-3 - c.md${cause}`) });
  }
  expect(project.read('board.json')).toBe(board);
});

test("a task is held back by its subtask's prerequisite, until the source closes that", async () => {
  const project = await makeProject();
  const source = (status) =>
    beads(issue('a'), issue('a1', { parent: 'a', after: ['b1'] }), issue('b'), issue('b1', { parent: 'b', status }));
  await project.run(['import', '-'], { input: source('open') });
  expect(await project.ok('list', '--ready')).toMatchObject([{ id: 'TASK-002' }]);
  expect(await project.act('pipeline', '1', '--exec')).toMatchObject({
    action: 'blocked',
    error: expect.stringContaining('TASK-002'),
  });
  expect((await project.run(['move', '1', 'planned'])).exitCode).toBe(3);
  await project.run(['import', '-'], { input: source('closed') });
  expect(await project.act('pipeline', '1', '--exec')).toMatchObject({ action: 'spawn', agent: 'vega' });
});
