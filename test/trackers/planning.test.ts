import { describe, expect, test } from 'vitest';
import { addSubtask, cancel, cancelWithDependants, edit, move } from '../../src/core/decisions.ts';
import { newTask } from '../../src/core/task.ts';
import { waitsFinder } from '../../src/core/waiting.ts';
import { beads, exported, imported, issue, NOW, taskMaster } from './sources.ts';

const awaited = (tasks) => {
  const waitsOf = waitsFinder(tasks);
  return tasks.map((task) => waitsOf(task).awaited.map(({ id }) => id));
};

describe('two levels', () => {
  test('descendants become subtasks of their root, in the order that their nesting stood for', () => {
    const { tasks, item } = imported(
      beads(
        issue('leaf', { parent: 'story' }),
        issue('story', { parent: 'epic', after: ['first'] }),
        issue('first', { parent: 'epic' }),
        issue('epic'),
      ),
    );
    expect(tasks.map(({ subtasks }) => subtasks.length)).toEqual([3]);
    expect(item('leaf').after).toEqual([item('first').id]);
    expect(item('story').after).toEqual([item('first').id, item('leaf').id]);
  });

  test('every edge that is left out is reported', () => {
    const { items, notes } = imported(
      beads(
        issue('a', { after: ['b', 'nowhere'] }),
        issue('b', { after: ['c'], parent: 'lost' }),
        issue('c', { after: ['a', 'c', 'dropped'] }),
        issue('d', { parent: ['a', 'b'], after: ['a'] }),
        issue('e', { parent: 'f' }),
        issue('f', { parent: 'e', status: 'closed' }),
        issue('dropped', { status: 'cancelled' }),
      ),
    );
    expect(items.flatMap(({ after = [] }) => after)).toEqual(['TASK-002', 'TASK-003']);
    expect(notes).toEqual({
      cycle: ['c after a', 'c after c'],
      danglingDependency: ['a after nowhere'],
      cancelledDependency: ['c after dropped'],
      dependencyOnFamily: ['d after a'],
      danglingParent: ['b under lost'],
      extraParent: ['d under b'],
      parentCycle: ['f under e'],
      outlivesParent: ['e under f'],
    });
  });

  test('chains longer than the call stack arrive, with a report of a few examples', () => {
    const chain = Array.from({ length: 15_000 }, (_, index) =>
      JSON.stringify(issue(`i${index}`, { parent: `i${index + 1}`, after: ['nowhere'] })),
    );
    const { tasks, notes } = imported(chain.join('\n'));
    expect(tasks.map(({ subtasks }) => subtasks.length)).toEqual([14_999]);
    expect(notes.danglingDependency).toHaveLength(10);
  });

  test('a title becomes one line of plain text', () => {
    expect(imported(beads(issue('a', { title: '\u001b[32mOne\u001b[0m\ntwo\0' }))).tasks[0].title).toBe('One two');
  });

  test('an overlong title is kept whole in the description', () => {
    const title = 'x'.repeat(600);
    const { tasks, notes } = imported(beads(issue('a', { title })));
    expect([tasks[0].title.length, tasks[0].description, notes.shortened.length]).toEqual([500, title, 1]);
  });
});

describe('waiting', () => {
  const epics = (a1, b1, b = {}) =>
    imported(
      beads(
        issue('a'),
        issue('b', b),
        issue('a1', { parent: 'a', ...a1 }),
        issue('b1', { parent: 'b', ...b1 }),
        issue('a2', { parent: 'a' }),
        issue('b2', { parent: 'b' }),
      ),
    );

  test('a task waits for what its unfinished subtasks do, unless that was finished elsewhere', () => {
    expect(awaited(epics({ after: ['b1'] }).tasks)).toEqual([['TASK-002'], []]);
    expect(awaited(epics({ after: ['b1'], status: 'closed' }).tasks)).toEqual([[], []]);
    expect(awaited(epics({ after: ['b1'] }, { status: 'closed' }).tasks)).toEqual([[], []]);
  });

  test('a merged subtask is still awaited with its task', () => {
    const { tasks } = epics({ after: ['b1'] });
    Object.assign(tasks[1].subtasks[0], { state: 'done', branch: 'constellation/TASK-002-01' });
    expect(awaited(tasks)).toEqual([['TASK-002'], []]);
  });

  test('of two tasks that wait for each other one goes first, and the other waits for it', () => {
    const { tasks, notes } = epics({ after: ['b2'] }, { after: ['a2'] });
    expect(awaited(tasks)).toEqual([['TASK-002'], []]);
    expect(notes.waived).toEqual(['TASK-002 does not wait for TASK-001-02']);
    expect(awaited([tasks[0], move(tasks[1], 'planned')])[0]).toEqual(['TASK-002']);
  });

  test("a task's own order outweighs a subtask's", () => {
    expect(awaited(epics({ after: ['b2'] }, {}, { after: ['a2'] }).tasks)).toEqual([[], ['TASK-001']]);
  });

  test('cancelling stops a task whose subtask waits for a part of it', () => {
    const [, stopped] = cancelWithDependants(epics({ after: ['b1'] }), 'TASK-002', NOW);
    expect(stopped.stop.reason).toContain('TASK-001 comes after TASK-002');
  });
});

describe('importing again', () => {
  const family = [
    issue('a', { acceptance_criteria: 'Old' }),
    issue('a1', { parent: 'a', acceptance_criteria: 'Kept' }),
  ];
  const first = () => imported(beads(...family)).tasks;

  test('takes changes and new children, under the same ids', () => {
    const changed = issue('a', { title: 'Renamed', acceptance_criteria: '- New\n- Newer', after: ['b'] });
    const again = imported(beads(issue('b'), changed, family[1], issue('a2', { parent: 'a' })), first());
    expect(again.outcomes).toEqual(['added', 'updated', 'unchanged', 'added']);
    expect(again.item('a')).toMatchObject({
      id: 'TASK-001',
      title: 'Renamed',
      after: ['TASK-002'],
      criteria: [{ text: 'New' }, { text: 'Newer' }, { id: 'AC-03', text: 'Kept' }],
      subtasks: [{ id: 'TASK-001-01', criteria: ['AC-03'] }, { id: 'TASK-001-02' }],
    });
  });

  test("keeps a person's edit, subtask and cancellation where the source changed something else", () => {
    const edited = edit(first()[0], { title: 'Mine', priority: 'low' }, NOW);
    const mine = cancel(addSubtask(edited, { title: 'Extra', description: '', after: [] }), NOW);
    const { tasks } = imported(beads({ ...family[0], description: 'Theirs' }, family[1]), [mine]);
    expect(tasks[0]).toMatchObject({ title: 'Mine', priority: 'low', state: 'cancelled', description: 'Theirs' });
    expect(tasks[0].subtasks.map(({ title }) => title)).toEqual(['Title of a1', 'Extra']);
  });

  test('follows the source as it closes and reopens a task', () => {
    const closed = imported(beads({ ...family[0], status: 'closed' }, family[1]), first()).tasks;
    expect([closed[0].state, imported(beads(...family), closed).tasks[0].state]).toEqual(['done', 'todo']);
  });

  test.each([{ state: 'planned' }, { state: 'done', branch: 'constellation/TASK-001' }])(
    'leaves a begun task alone: %j',
    (work) => {
      const begun = { ...first()[0], ...work };
      const source = beads(
        { ...family[0], title: 'Renamed' },
        { ...family[1], status: 'closed' },
        issue('a2', { parent: 'a' }),
      );
      const { tasks, notes } = imported(source, [begun]);
      expect(tasks).toEqual([begun, expect.objectContaining({ title: 'Title of a2' })]);
      expect(notes).toEqual({ begun: ['a is TASK-001', 'a1 is TASK-001-01'], notMoved: ['a2 is TASK-002'] });
    },
  );

  test('a part of an export finds its parents and prerequisites on the board', () => {
    const { item, notes } = imported(beads(issue('a2', { parent: 'a', after: ['a1'] })), first());
    expect(item('a2')).toMatchObject({ id: 'TASK-001-02', after: ['TASK-001-01'] });
    expect(notes.gone).toHaveLength(2);
  });

  test('another project with the same ids is kept apart, and each is recognised again', () => {
    const project = (...titles) => taskMaster(...titles.map((title, index) => ({ id: index + 1, title })));
    const [shop, game] = [project('Set up', 'Cart', 'Pay'), project('Set up', 'Jump', 'Score')];
    const both = imported(game, imported(shop).tasks);
    expect(both.tasks.map(({ origin }) => origin.project)).toEqual([undefined, undefined, undefined, '2', '2', '2']);
    expect(both.notes.otherProject).toHaveLength(1);
    expect(imported(shop, both.tasks).changed).toEqual([]);
    expect(imported(project('Set up', 'Jump', 'Win'), both.tasks).changed).toMatchObject([{ id: 'TASK-006' }]);
    expect(imported(project('A', 'B', 'C'), both.tasks, '1').outcomes).toEqual(['updated', 'updated', 'updated']);
    expect(imported(exported(imported(game).tasks), imported(shop).tasks).tasks).toEqual(both.tasks);
  });
});

describe('our own export', () => {
  const made = (id, title, day, more = {}) => ({
    ...newTask(
      id,
      { title, description: '', priority: 'low', workflow: 'pipeline', criteria: ['Works'] },
      `2026-01-0${day}T00:00:00.000Z`,
    ),
    ...more,
  });
  const run = {
    id: 'TASK-001.r1',
    item: 'TASK-001',
    agent: 'vega',
    model: 'deep',
    status: 'open',
    commit: 'a'.repeat(40),
    startedAt: NOW,
  };
  const theirs = [
    made('TASK-001', 'Under way', 1, {
      state: 'planned',
      branch: 'constellation/TASK-001',
      worktree: '../w/TASK-001',
      runs: [run],
    }),
    addSubtask(made('TASK-002', 'Next', 1, { after: ['TASK-001'] }), {
      title: 'Part',
      description: '',
      after: ['TASK-001'],
    }),
    made('TASK-005', 'Last', 1, { after: ['TASK-002-01'] }),
  ];
  const ours = [made('TASK-001', 'Mine', 2), made('TASK-002', 'Mine too', 2)];

  test('gives the same tasks on an empty board', () => {
    expect(imported(exported(theirs)).tasks).toEqual(theirs);
  });

  test('beside other tasks with its ids it is renumbered, once, and takes no branch of theirs', () => {
    const { tasks, notes } = imported(exported(theirs), ours);
    expect(tasks.slice(0, 2)).toEqual(ours);
    expect(tasks.slice(2)).toMatchObject([
      {
        id: 'TASK-006',
        state: 'todo',
        branch: null,
        runs: [{ id: 'TASK-006.r1', item: 'TASK-006', status: 'settled' }],
      },
      { id: 'TASK-007', after: ['TASK-006'], subtasks: [{ id: 'TASK-007-01', after: ['TASK-006'] }] },
      { id: 'TASK-005', after: ['TASK-007-01'] },
    ]);
    expect(tasks[2].notes[0]).toContain('constellation/TASK-001');
    expect(notes.workLeftBehind).toHaveLength(1);
    expect(imported(exported(theirs), tasks).changed).toEqual([]);
    const back = imported(exported(tasks), theirs).tasks;
    expect(back.map(({ title }) => title)).toEqual(['Under way', 'Next', 'Last', 'Mine', 'Mine too']);
    expect(back[0]).toEqual(theirs[0]);
  });

  test('the newer of two versions stands', () => {
    const newer = { ...ours[0], title: 'Newer', updatedAt: NOW };
    expect(imported(exported([newer]), ours).tasks[0]).toEqual(newer);
    expect(imported(exported([ours[0]]), [newer])).toMatchObject({ changed: [], notes: { newerHere: ['TASK-001'] } });
  });

  test('an edge to a task that it lacks does not find a stranger here', () => {
    const { tasks, notes } = imported(exported([made('TASK-009', 'Alone', 1, { after: ['TASK-001'] })]), ours);
    expect([tasks[2].after, notes.danglingDependency]).toEqual([[], ['TASK-009 after TASK-001']]);
  });
});
