import fc from 'fast-check';
import { assert, expect, test } from 'vitest';
import { addSubtask, cancel, edit, reject, resume } from '../../src/core/decisions.ts';
import { boardSchema } from '../../src/core/schema.ts';
import { pendingSubtasks } from '../../src/core/task.ts';
import { TRADES } from '../../src/core/workflows.ts';
import { Blocked } from '../../src/system/errors.ts';
import { aTask, Bench, BLOCKED, build, NOW, passingVerdict, review } from './bench.ts';

const critical = [{ severity: 'critical', where: 'a.ts:1', text: 'grave' }];
// A roll picks one of these or, beyond the end of the list, lets things go well.
const VERDICTS = {
  scout: [BLOCKED],
  builder: [build({ complete: false }), BLOCKED],
  reviewer: [review({ approved: false }), review({ findings: critical })],
};
const failed = { fault: { of: 'builder', reason: 'failed' } };
const OUTCOMES = [{ check: failed, prove: failed }, { update: { conflict: ['a.ts'] } }, { publish: { moved: true } }];
const DECISIONS = [
  (task) => cancel(task, NOW),
  (task) => edit(task, { title: `${task.title}!` }, NOW),
  (task) => reject(task, 'no'),
];

const turns = fc.array(fc.record({ verdict: fc.nat(9), outcome: fc.nat(9), decision: fc.nat(40), which: fc.nat(1) }), {
  maxLength: 60,
  size: 'max',
});

test.each([
  ['quick', 0],
  ['mission', 3],
])('%s: whatever happens, it can be finished, and only reviewed work gets there', (workflow, parts) => {
  const walk = fc.property(fc.nat(2), turns, (retries, played) => {
    let task = aTask({ workflow, criteria: ['it works'] });
    for (let number = 0; number < parts; number++)
      task = addSubtask(task, { title: `part ${number}`, description: '', after: [] });
    const bench = new Bench({ retries }, task).advance();
    const play = ({ verdict, outcome, decision, which }) => {
      const run = bench.open[which % bench.open.length];
      if (DECISIONS[decision]) attempt(bench, DECISIONS[decision]);
      else if (run)
        bench.report(VERDICTS[TRADES[run.agent]][verdict] ?? passingVerdict(run.agent), OUTCOMES[outcome], run);
      else bench.decide(resume, 'go on', []);
      check(bench);
    };
    played.forEach(play);
    for (let count = 0; bench.task.state !== 'human-test'; count++) {
      assert(count < 30, 'it never ends');
      play({ which: 0 });
    }
    expect(bench.task.subtasks.filter(({ state }) => state !== 'done')).toEqual([]);
  });
  fc.assert(walk, { seed: 20260102, numRuns: 100 });
});

function attempt(bench, decision) {
  try {
    bench.decide(decision);
  } catch (error) {
    if (!(error instanceof Blocked)) throw error;
  }
}

function check({ task, open }) {
  boardSchema.parse(JSON.parse(JSON.stringify({ version: 1, tasks: [task] })));
  assert(open.length > 0 || task.stop || ['human-test', 'cancelled'].includes(task.state), 'a dead end');
  assert(new Set(open.map(({ item }) => item)).size <= 1, 'two items at once');
  if (task.state !== 'human-test') return;
  assert(pendingSubtasks(task).length === 0 && task.pr.commit === task.checked, 'published too early');
  for (const { id } of [task, ...task.subtasks]) {
    const last = task.runs.filter(({ item }) => item === id).slice(task.workflow === 'mission' ? -2 : -1);
    assert(
      last.every(({ verdict, voided }) => verdict === 'APPROVED' && !voided),
      `${id} was not approved last`,
    );
  }
}
