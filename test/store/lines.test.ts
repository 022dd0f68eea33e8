import fc from 'fast-check';
import { expect, test } from 'vitest';
import { taskId } from '../../src/core/ids.ts';
import { newTask } from '../../src/core/task.ts';
import { STATES } from '../../src/core/vocabulary.ts';
import { BoardLines, isSerialized, serializeBoard } from '../../src/store/lines.ts';
import { boardFault } from '../../src/store/validate.ts';
import { withChanges } from '../../src/trackers/plan.ts';

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.constantFrom('\n{"id":"TASK-002","state":"done",', '\n]}\n', ',"tasks":[', '"stop":{'),
);
const task = fc
  .record({
    number: fc.constantFrom(1, 2, 3, 100, 1000, 1001),
    text,
    state: fc.constantFrom(...STATES),
    stops: fc.boolean(),
  })
  .map(({ number, text, state, stops }) => ({
    ...newTask(
      taskId(number),
      { title: text, description: text, priority: 'low', workflow: 'quick', criteria: [text] },
      '',
    ),
    state,
    ...(stops && { stop: { reason: text } }),
  }));
const tasks = fc.uniqueArray(task, { selector: ({ id }) => id });

test('a board read and changed line by line equals one that is parsed and written whole', () => {
  fc.assert(
    fc.property(tasks, tasks, (before, changed) => {
      const bytes = serializeBoard({ version: 1, revision: 7, tasks: before });
      expect(isSerialized(bytes)).toBe(true);
      const board = new BoardLines(bytes);
      expect(board.tasks).toEqual(before);
      expect(board.lines).toMatchObject(before.map(({ id, state, stop }) => ({ id, state, stop: Boolean(stop) })));
      expect(board.lines.map((line) => board.parse(line))).toEqual(before);
      expect(before.map(({ id }) => board.find(id))).toEqual(before);
      const whole = { version: 1, revision: 8, tasks: withChanges(before, changed) };
      expect(Buffer.concat(board.revised(changed)).toString()).toBe(serializeBoard(whole).toString());
      const since = new BoardLines(serializeBoard(whole)).tasksSince(board);
      expect(since).toEqual(whole.tasks);
      for (const kept of board.tasks) if (!changed.some(({ id }) => id === kept.id)) expect(since).toContain(kept);
      expect(JSON.parse(serializeBoard(whole).toString())).toEqual(whole);
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('any other layout is told from ours', () => {
  const board = { version: 1, tasks: [newTask('TASK-001', { criteria: [], title: 'a' }, '')] };
  const ours = serializeBoard(board).toString();
  const others = [
    JSON.stringify(board),
    JSON.stringify(board, null, 2),
    ours.replaceAll('\n', '\r\n'),
    `\ufeff${ours}`,
    ours.replace('"version":1', '"version":2'),
    ours.slice(0, -2),
    '',
  ];
  expect(others.filter((text) => isSerialized(Buffer.from(text)))).toEqual([]);
});

test('an id too long to count on from is a fault, as two new tasks would get the same one', () => {
  const draft = { title: 'a', description: '', priority: 'low', workflow: 'quick', criteria: [] };
  const faultWith = (digits) => boardFault({ version: 1, tasks: [newTask(`TASK-${'9'.repeat(digits)}`, draft, '')] });
  expect([faultWith(9), faultWith(22)]).toEqual([null, expect.stringContaining('too many digits')]);
});

test('the current tasks leave out the finished ones that nothing unfinished builds on', () => {
  const fields = [
    { state: 'done' },
    { state: 'done', after: ['TASK-001'] },
    { state: 'done', stackedOn: 'TASK-002' },
    { state: 'cancelled' },
    { state: 'done' },
    { state: 'todo', after: ['TASK-003', 'TASK-004-01'] },
  ];
  const tasks = fields.map((own, index) => ({ ...newTask(taskId(index + 1), { criteria: [] }, ''), ...own }));
  const board = new BoardLines(serializeBoard({ version: 1, tasks }));
  const numbers = (...named) =>
    board
      .current(...named)
      .map(({ id }) => id.at(-1))
      .join('');
  expect([numbers(), numbers('TASK-005')]).toEqual(['2346', '23456']);
});
