import { expect, test } from 'vitest';
import { taskId } from '../../src/core/ids.ts';
import { newSubtask, newTask } from '../../src/core/task.ts';
import { matcher } from '../../src/views/filter.ts';
import { overview } from '../../src/views/overview.ts';
import { statistics } from '../../src/views/statistics.ts';

const PLACE = { root: '/app', boardFile: '/app/board.json', stateDir: '/app/.git/constellation' };
const START = '2030-01-01T00:00:00Z';
const DRAFT = { title: 'A task', description: '', priority: 'medium', workflow: 'pipeline', criteria: [] };

/** Each run takes a minute, costs a dollar and has reported, unless it says otherwise. */
function task(number, fields = {}, runs = []) {
  const id = taskId(number);
  const usual = { item: id, model: 'default', status: 'settled', verdict: 'COMPLETE', costUsd: 1 };
  const times = { startedAt: START, endedAt: '2030-01-01T00:01:00Z' };
  return {
    ...newTask(id, DRAFT, START),
    ...fields,
    runs: runs.map((run, index) => ({ id: `${id}.r${index + 1}`, ...usual, ...times, ...run })),
  };
}

const OPEN = { status: 'open', verdict: undefined, endedAt: undefined, costUsd: undefined };
const RETRY = { retry: { cycle: 1, reason: 'A test failed.' } };

test('the overview puts stops before acceptances, and tells running from idle', () => {
  const split = task(4, { state: 'developing' }, [{ agent: 'rigel', item: 'TASK-004-02', ...OPEN, ...RETRY }]);
  split.subtasks.push({ ...newSubtask(split, 'First'), duty: 'merge' }, newSubtask(split, 'Second'));
  const tasks = [
    task(1, { state: 'human-test', criteria: [{ status: 'proved' }, { status: 'proved' }, { status: 'untested' }] }),
    task(2, { stop: { reason: 'Why?', asks: 'your answers' } }),
    task(3, { state: 'cancelled', stop: { reason: 'Old.' } }),
    split,
    task(5, { state: 'review' }),
  ];
  expect(overview(PLACE, tasks, ['done', 'todo'])).toMatchObject({
    total: 7,
    counts: { todo: 2, done: 1, cancelled: 1, test: 0 },
    needsPerson: [
      { task: 'TASK-002', command: "constellation resume TASK-002 --note 'your answers'" },
      { task: 'TASK-001', command: 'constellation move TASK-001 done', proof: { proved: 2, untested: 1 } },
    ],
    running: [
      { task: 'TASK-004-01', agent: 'board', duty: 'merge' },
      { task: 'TASK-004-02', title: 'Second', agent: 'rigel', retry: 1 },
    ],
    idle: [{ task: 'TASK-005', command: 'constellation pipeline TASK-005 --exec' }],
  });
});

test('a command for a board that is not the usual one names it', () => {
  const [{ command }] = overview({ ...PLACE, boardFile: '/my boards/b.json' }, [task(1, { state: 'test' })]).idle;
  expect(command).toBe("constellation pipeline TASK-001 --exec --board '/my boards/b.json'");
});

test('a search wants every word, in any case, order or Unicode form, and takes none for a pattern', () => {
  const found = task(7, { title: 'Café menu', description: 'In (C++)', criteria: [{ text: 'Prices show' }] });
  for (const search of ['', 'MENU cafe\u0301', 'prices (c++)', 'task-007'])
    expect(matcher({ search })(found)).toBe(true);
  for (const search of ['menu wine', '.*', 'undefined']) expect(matcher({ search })(found)).toBe(false);
  expect(matcher({ search: 'menu', states: ['done'] })(found)).toBe(false);
});

test('statistics add up by agent and model, and count a first attempt only once its outcome is known', () => {
  const { totals, retried, firstTime, byAgent, byModel } = statistics([
    task(1, { state: 'done' }, [{ agent: 'rigel', verdict: undefined }, { agent: 'rigel' }, { agent: 'altair' }]),
    task(2, { state: 'developing' }, [{ agent: 'rigel' }, { agent: 'rigel', model: 'deep', ...RETRY }]),
    task(3, { state: 'review' }, [{ agent: 'rigel' }, { agent: 'altair', ...OPEN }]),
    task(4, { state: 'done' }),
  ]);
  expect(totals).toEqual({ runs: 7, retries: 1, seconds: 360, tokens: 0, costUsd: 6 });
  expect(retried).toMatchObject({ runs: 1, seconds: 60, costUsd: 1 });
  expect(firstTime).toEqual({ passed: 1, of: 2 });
  expect(byAgent).toMatchObject([
    { agent: 'rigel', runs: 5, retries: 1, costUsd: 5, firstTime: { passed: 1, of: 2 } },
    { agent: 'altair', runs: 2, costUsd: 1, firstTime: { of: 0 } },
  ]);
  expect(byModel).toMatchObject([
    { model: 'default', runs: 6 },
    { model: 'deep', runs: 1, retries: 1 },
  ]);
});

test('a run that ends before it began, or at no readable time, adds nothing to the time', () => {
  const runs = [{}, { endedAt: '2000-01-01T00:00:00Z' }, { endedAt: 'noon' }].map((run) => ({
    agent: 'rigel',
    ...run,
  }));
  expect(statistics([task(1, {}, runs)]).totals.seconds).toBe(60);
});
