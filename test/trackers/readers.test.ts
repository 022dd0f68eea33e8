import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Notes } from '../../src/trackers/notes.ts';
import { readSource } from '../../src/trackers/source.ts';
import { listEntries } from '../../src/trackers/text.ts';
import { tempFolder, write } from '../support/project.ts';
import { backlogTask, beads, imported, issue, taskMaster } from './sources.ts';

async function readFolder(files, inside = '') {
  const folder = tempFolder();
  write(folder, files);
  const notes = new Notes();
  const source = await readSource(join(folder, inside), notes);
  return { ...source, kinds: notes.list().map(({ kind }) => kind) };
}

test.each([
  ['It works.', ['It works.']],
  ['One\n\nTwo', ['One', 'Two']],
  ['Done when:\n- [x] one\n  goes on\n  - nested\n- [ ] two', ['one goes on nested', 'two']],
  ['It is fast.\n1. one\n2) two', ['It is fast.', 'one', 'two']],
  ['', []],
])('%j holds the criteria %j', (text, criteria) => {
  expect(listEntries(text)).toEqual(criteria);
});

describe('Beads', () => {
  test('an issue keeps its texts, priority, state and times', () => {
    const fields = { description: 'Why\r\nso', design: 'How', acceptance_criteria: '- one\n- two', status: 'closed' };
    const times = { created_at: '2025-03-01T10:00:00.123456-02:00', updated_at: '2025-03-02T00:00:00Z' };
    expect(imported(beads(issue('a-1', { ...fields, ...times, priority: 0 }))).tasks).toMatchObject([
      {
        description: 'Why\nso\n\n## Design\n\nHow',
        priority: 'critical',
        state: 'done',
        branch: null,
        workflow: 'pipeline',
        origin: { tracker: 'beads', id: 'a-1' },
        criteria: [
          { id: 'AC-01', text: 'one', given: true },
          { id: 'AC-02', text: 'two', given: true },
        ],
        createdAt: '2025-03-01T12:00:00.123Z',
        updatedAt: '2025-03-02T00:00:00.000Z',
      },
    ]);
  });

  test('memories, deleted issues, older twins and other links are left out and reported', () => {
    const { items, notes } = imported(
      beads(
        { _type: 'memory', key: 'k' },
        issue('a', { status: 'tombstone' }),
        issue('b', { title: 'New', updated_at: '2025-02-01T00:00:00Z' }),
        issue('b', { title: 'Old', updated_at: '2025-01-01T00:00:00Z' }),
        { ...issue('c', { status: 'triage', priority: 4 }), dependencies: [{ depends_on_id: 'b', type: 'related' }] },
      ),
    );
    expect(items.map(({ title, state, priority, after }) => [title, state, priority, after])).toEqual([
      ['New', 'todo', 'medium', undefined],
      ['Title of c', 'todo', 'low', undefined],
    ]);
    expect(notes).toEqual({
      notATask: ['source, line 1: "memory"', 'source, line 2: "tombstone"'],
      repeated: ['source, line 4: b'],
      otherLink: ['c related b'],
      unknownStatus: ['source, line 5 (c): "triage"'],
    });
  });

  test('what `bd show --json` prints is read too, and a dotted id names its parent', () => {
    const data = [issue('a'), issue('a.1'), { ...issue('b'), dependencies: [{ id: 'a', dependency_type: 'blocks' }] }];
    const { item } = imported(JSON.stringify({ schema_version: 1, data }, null, 2));
    expect([item('a.1').id, item('b').after]).toEqual(['TASK-001-01', ['TASK-001']]);
  });
});

describe('Task Master', () => {
  const subtasks = [
    { id: 1, title: 'First', status: 'done', testStrategy: 'It lists' },
    { id: 2, title: 'Second', dependencies: [1, '1.1', 7], priority: 'low' },
  ];
  const tasks = [
    { id: 1, title: 'One', description: 'What', details: 'How', subtasks: [{ id: 1, title: 'Inner' }] },
    { id: '2', title: 'Two', priority: 'High', dependencies: ['1'], testStrategy: 'It sorts', subtasks },
    { id: 7, title: 'Seven', priority: 'asap' },
  ];

  test("a subtask's bare number is a sibling, or else a task", () => {
    const { item, notes } = imported(taskMaster(...tasks));
    expect(item('master:2.2')).toMatchObject({ after: ['TASK-002-01', 'TASK-001-01', 'TASK-003'], priority: 'low' });
    expect(item('master:2.1')).toMatchObject({ state: 'done', priority: 'high', criteria: ['AC-02'], given: true });
    expect(item('master:2').criteria.map(({ text, kind }) => `${text}: ${kind}`)).toEqual([
      'It sorts: new',
      'It lists: kept',
    ]);
    expect(item('master:1').description).toBe('What\n\n## Details\n\nHow');
    expect(notes).toEqual({ unknownPriority: ['source, master.tasks[2]: "asap"'] });
  });

  test('an old file is the tag master, and equal ids in two tags stay apart', () => {
    const old = imported(JSON.stringify({ meta: { version: '1.0.0' }, tasks }));
    const tagged = imported(JSON.stringify({ master: { tasks }, next: { tasks } }), old.tasks);
    expect(tagged.outcomes).toEqual([...Array(6).fill('unchanged'), ...Array(6).fill('added')]);
    expect(tagged.item('next:2').after).toEqual([tagged.item('next:1').id]);
  });

  test('two tasks with one id both arrive, each with its own subtasks', () => {
    const { tasks: found, notes } = imported(taskMaster(tasks[0], { ...tasks[0], title: 'Twin' }));
    expect(found.map((task) => [task.origin.id, task.subtasks.length])).toEqual([
      ['master:1', 1],
      ['master:1~2', 1],
    ]);
    expect(notes.sameId).toHaveLength(2);
  });
});

describe('Backlog.md', () => {
  test('criteria are taken out of the text, between markers or under a heading', () => {
    const marked = `## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\nWhy\n<!-- SECTION:DESCRIPTION:END -->\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [x] #1 One\n- [ ] #2 Two\n<!-- AC:END -->\n\n## Notes\n\nMore`;
    const headed = '## Description\n\nWhy\n\n## Acceptance Criteria\n\n- [x] One\n- [ ] Two\n\n## Notes\n\nMore';
    for (const body of [marked, headed]) {
      const fields = "assignee: [@a, @b]\nreporter: @c\ncreated_date: '2025-07-01 08:30'";
      expect(imported(backlogTask('task-1', fields, body)).tasks).toMatchObject([
        {
          description: 'Why\n\n## Notes\n\nMore',
          criteria: [{ text: 'One' }, { text: 'Two' }],
          createdAt: '2025-07-01T08:30:00.000Z',
        },
      ]);
    }
  });

  test("folders and the project's own columns decide what is finished", async () => {
    const { entries, kinds } = await readFolder({
      'backlog/config.yml': 'default_assignee: @me\nstatuses:\n  - Idea\n  - Building\n  - Shipped\n',
      'backlog/tasks/app-10 - b.md': backlogTask('APP-10', 'status: Building\ndependencies: [task-02, app-3]'),
      'backlog/tasks/app-2 - a.md': backlogTask('app-2', 'status: shipped'),
      'backlog/tasks/app-11 - c.md': backlogTask('APP-11', 'status: Limbo\nparent_task_id: app-010'),
      'backlog/tasks/readme.md': 'About this folder',
      'backlog/completed/app-3 - d.md': backlogTask('APP-3', 'status: Idea'),
      'backlog/drafts/draft-1 - e.md': backlogTask('DRAFT-1'),
      'backlog/archive/tasks/app-4 - f.md': backlogTask('APP-4'),
    });
    expect(entries.map(({ id, state, after, parents }) => [id, state, ...after, ...parents].join(' '))).toEqual([
      'APP-2 done',
      'APP-10 todo APP-2 APP-3',
      'APP-11 todo APP-10',
      'APP-3 done',
      'DRAFT-1 todo',
      'APP-4 cancelled',
    ]);
    expect(kinds).toEqual(['unknownStatus', 'notATask', 'started', 'deferred']);
  });

  test.each(['js', 'javascript', ' JS'])('front matter marked "%s" is refused, not run', (language) => {
    const mark = join(tempFolder(), 'ran');
    const code = `({ id: 'task-1', title: require('fs').writeFileSync(${JSON.stringify(mark)}, '') })`;
    expect(() => imported(`---${language}\n${code}\n---\n`)).toThrow('source, line 1');
    expect(existsSync(mark)).toBe(false);
  });
});

describe('recognising', () => {
  test.each([
    ['.beads/issues.jsonl', beads(issue('a')), '', 'beads'],
    ['.taskmaster/tasks/tasks.json', taskMaster({ id: 1, title: 'a' }), '.taskmaster', 'taskmaster'],
    ['issues.jsonl', taskMaster({ id: 1, title: 'a' }), 'issues.jsonl', 'taskmaster'],
    ['backlog/tasks/task-1 - a.md', backlogTask('task-1'), 'backlog/tasks', 'backlog'],
  ])('%s is found and told by its content', async (file, text, inside, tracker) => {
    expect(await readFolder({ [file]: text }, inside)).toMatchObject({ tracker, entries: [{}] });
  });

  test('a folder with two boards, or none, is refused', async () => {
    const both = { '.beads/issues.jsonl': beads(issue('a')), 'backlog/tasks/task-1.md': backlogTask('task-1') };
    await expect(readFolder(both)).rejects.toThrow('several boards');
    await expect(readFolder({ 'README.md': 'Hello' })).rejects.toThrow('holds no tasks');
  });
});

test.each([
  [`${beads(issue('a'))}\n{"id":"b",\n${beads(issue('c'))}`, 'source, line 3: not valid JSON'],
  [`{"id":"b",\n${beads(issue('c'))}`, 'source, line 1: not valid JSON'],
  [beads(issue('a'), { id: 'b' }), 'source, line 2: title:'],
  [beads(issue('a'), null), 'source, line 2:'],
  [`{"_type":${'['.repeat(9000)}${']'.repeat(9000)}}`, 'source: it nests deeper than 100 levels'],
  ['{\n  "tasks": [\n    {"id": 1, "title": "a"},\n  ]\n\n\n}', 'source, line 4: not valid JSON'],
  ['{\n  "tasks": [\n    {"id": 1 "title": "a"}\n  ]\n}', 'source, line 3: not valid JSON'],
  [taskMaster({ id: 1, title: 'a', subtasks: [{ id: 1 }] }), 'source, master.tasks[0].subtasks[0]: title:'],
  [backlogTask('task-1', '\n'.repeat(20_000)), 'source, line 1: its front matter is over 20000'],
  [backlogTask('task-1', 'assignee: @a\nstatus: a: b'), 'source, line 5:'],
  [backlogTask('task-1', 'status: !!js/function "function () {}"'), 'unknown tag'],
  ['---\nid: task-1\ntitle: a\n', 'never closes'],
  ['---\ntitle: a\n---\n', 'source: id:'],
  ['{"version":1,"tasks":[{"id":"TASK-001","state":"todo"}]}', 'source: tasks.0.title'],
  ['{"version":"1","tasks":[{"id":"TASK-001","title":"a","state":"todo"}]}', 'source: version'],
  ['{"version":2,"tasks":[]}', 'newer Constellation'],
  ['{"name":"app"}', 'no format that can be imported'],
  ['id,title\n1,a', 'no format that can be imported'],
])('broken input is named with its place: %#', (text, message) => {
  expect(() => imported(text)).toThrow(message);
});
