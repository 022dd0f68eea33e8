import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inDependencyOrder } from '../../src/core/schedule.ts';
import { waitsFinder } from '../../src/core/waiting.ts';
import { InputError } from '../../src/system/errors.ts';
import { backlogTask, beads, exported, imported, issue, taskMaster } from './sources.ts';

const SEEDED = { seed: 20_260_601, numRuns: 150 };

const words = fc.string({ unit: 'grapheme', maxLength: 20 });
const title = words.map((text) => `T ${text.replace(/[\s\p{C}]/gu, '')} t`.replace('  ', ' '));
const number = fc.nat(9);

/** Edges point anywhere: at nothing, at the task itself, round in circles. */
const issues = fc
  .array(
    fc.record({
      title,
      parent: fc.array(
        number.map((other) => `i${other}`),
        { maxLength: 1 },
      ),
      after: fc.array(
        number.map((other) => `i${other}`),
        { maxLength: 3 },
      ),
      status: fc.constantFrom('open', 'open', 'closed', 'in_progress', 'odd'),
      acceptance_criteria: words,
    }),
    { minLength: 1, maxLength: 9 },
  )
  .map((list) => list.map((fields, index) => issue(`i${index}`, fields)));

const fields = {
  title,
  details: words,
  dependencies: fc.array(
    fc.oneof(
      number,
      fc.tuple(number, number).map((pair) => pair.join('.')),
    ),
    { maxLength: 3 },
  ),
};
const numbered = (list) => list.map((task, index) => ({ ...task, id: index + 1 }));
const masterTasks = fc
  .array(fc.record({ ...fields, subtasks: fc.array(fc.record(fields), { maxLength: 3 }).map(numbered) }), {
    minLength: 1,
    maxLength: 5,
  })
  .map(numbered);

const sources = {
  Beads: issues.map((list) => ({ text: beads(...list), titles: list.map((task) => task.title) })),
  'Task Master': masterTasks.map((list) => ({
    text: taskMaster(...list),
    titles: list.flatMap((task) => [task, ...task.subtasks]).map((task) => task.title),
  })),
  'Backlog.md': fc.tuple(title, words).map(([text, body]) => ({
    text: backlogTask('task-1', 'assignee: @me', `## Description\n\n${body}`).replace('Title of task-1', () =>
      JSON.stringify(text),
    ),
    titles: [text],
  })),
};

for (const [name, source] of Object.entries(sources)) {
  test(`${name}: every task arrives once, can be started in some order, and survives an export`, () => {
    fc.assert(
      fc.property(source, ({ text, titles }) => {
        const { tasks, items } = imported(text);
        expect(items.map((item) => item.title).sort()).toEqual(titles.toSorted());
        expect(imported(text, tasks).changed).toEqual([]);
        expect(imported(exported(tasks)).tasks).toEqual(tasks);
        expect(inDependencyOrder(items, (item, other) => item.after?.includes(other.id))).toHaveLength(items.length);
        const todo = tasks.filter(({ state }) => state === 'todo');
        const waitsOf = waitsFinder(tasks);
        expect(inDependencyOrder(todo, (task, other) => waitsOf(task).awaited.includes(other))).toHaveLength(
          todo.length,
        );
      }),
      SEEDED,
    );
  });

  test(`${name}: a damaged file is read, or refused by name`, () => {
    const damage = fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom('', '"', '\n', '{', ']', ': ', 'null', '---', '*x'));
    fc.assert(
      fc.property(source, damage, ({ text }, [position, length, insert]) => {
        const at = position % text.length;
        try {
          imported(text.slice(0, at) + insert + text.slice(at + length));
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
          expect(error.message).toMatch(/^source/);
        }
      }),
      SEEDED,
    );
  });
}

test('a project that is rewritten at will keeps its ids, and gains no twins', () => {
  fc.assert(
    fc.property(issues, issues, (before, after) => {
      const old = imported(beads(...before));
      const { items, item, tasks } = imported(beads(...after), old.tasks, '1');
      expect(items).toHaveLength(Math.max(before.length, after.length));
      for (const { id, origin } of old.items) expect(item(origin.id).id).toBe(id);
      for (const { id, title } of after) expect(item(id).title).toBe(title);
      expect(inDependencyOrder(items, (one, other) => one.after?.includes(other.id))).toHaveLength(items.length);
      expect(imported(beads(...after), tasks, '1').changed).toEqual([]);
    }),
    SEEDED,
  );
});
