import fc from 'fast-check';
import { assert, expect, test } from 'vitest';
import { addSubtask, cancel, edit, move, reject, resume } from '../../src/core/decisions.ts';
import { countParseError } from '../../src/core/reporting.ts';
import { boardSchema } from '../../src/core/schema.ts';
import { findItem, isSubtask, isUnfinished, pendingSubtasks } from '../../src/core/task.ts';
import { transition } from '../../src/core/transition.ts';
import { STATES } from '../../src/core/vocabulary.ts';
import { statesOf, TRADES } from '../../src/core/workflows.ts';
import { Blocked } from '../../src/system/errors.ts';
import { aTask, Bench, BLOCKED, build, NOW, part, passingVerdict, plan, review, testing, validation } from './bench.ts';

const DECLARED = [{ name: 'old', reason: 'renamed' }];
const CONFLICT = { conflict: ['x.ts'] };
const CRITICAL = { findings: [{ severity: 'critical', where: 'a.ts:1', text: 'grave' }] };
const fault = (of, weak = false) => ({ fault: { of, reason: 'failed', weak } });

// A roll picks one of these or, beyond the end of the list, lets things go well.
const VERDICTS = {
  scout: [BLOCKED],
  planner: [
    plan({ hasSpec: false }),
    plan({ subtasks: [part('a')] }),
    plan({ subtasks: [part('a'), part('b'), part('c')] }),
    plan({ subtasks: [part('b', ['x.ts']), part('a', ['x.ts']), part('d')] }),
    plan({ subtasks: [part('a', ['x.ts'], [3]), part('b', ['x.ts']), part('c')] }),
    plan({ subtasks: [part('mine', ['a.ts'], [2]), part('a'), part('e', [])] }),
    BLOCKED,
  ],
  validator: [validation({ confidence: 2, questions: ['Which?'] }), validation({ confidence: 3, guards: ['Mind'] })],
  builder: [build({ complete: false }), build({ changedTests: DECLARED }), BLOCKED],
  reviewer: [review({ approved: false }), review({ criteria: { 'AC-01': 'unmet' } }), BLOCKED, review(CRITICAL)],
  tester: [testing({ passed: false }), testing({ changedTests: DECLARED }), BLOCKED],
};
const OUTCOMES = {
  collect: [CONFLICT],
  merge: [CONFLICT, CONFLICT],
  update: [CONFLICT],
  check: [fault('builder'), fault('author')],
  prove: [fault('builder'), fault('author'), fault('author', true), { unreviewed: ['a.ts'] }, { unreviewed: ['b.ts'] }],
  publish: [{ moved: true }, { secrets: ['key'] }],
};
const DECISIONS = [
  (task) => cancel(task, NOW),
  (task) => edit(task, { title: `${task.title}!` }, NOW),
  (task) => resume(task, 'a note', []),
  (task) => reject(task, 'not so'),
  (task) => move(task, statesOf(task)[statesOf(task).indexOf(task.state) + 1] ?? 'todo'),
  (task) => addSubtask(task, { title: 'mine', description: '', after: task.subtasks.slice(-1).map(({ id }) => id) }),
];

const turn = fc.record({
  who: fc.nat(49),
  roll: fc.nat(11),
  which: fc.nat(5),
  mostRuns: fc.constantFrom(1, undefined, undefined),
});
const limits = fc.record({ retries: fc.nat(3), runs: fc.integer({ min: 1, max: 20 }), usd: fc.constantFrom(3, 25) });
const turns = (most) => fc.array(turn, { maxLength: most, size: 'max' });

// `npm run stress` walks further, and with other seeds.
const { MODEL_SEED = 20260101, MODEL_WALKS } = process.env;
const SHORT_WAY = ['todo', 'developing', 'review', 'human-test', 'done'];
const WAYS = {
  pipeline: { states: STATES.slice(0, -1), sights: ['recheck', 'parallel'], subtasks: 0, walks: 200 },
  quick: { states: SHORT_WAY, sights: [], subtasks: 0, walks: 50 },
  mission: { states: SHORT_WAY, sights: ['parallel'], subtasks: 2, walks: 60 },
};

test.each(Object.keys(WAYS))('%s: whatever agents, checks and people do, in any order, the invariants hold', (name) => {
  const { states, sights, walks } = WAYS[name];
  const seen = new Set();
  const walk = fc.property(limits, turns(160), fc.array(turn, { minLength: 7, maxLength: 7 }), (limits, busy, calm) => {
    const world = new World(name, limits, seen);
    for (const turn of busy) world.play(turn);
    // Left alone, it comes to rest: a run is followed by a bounded number of steps, and the runs are capped.
    for (let count = 0; !world.isAtRest(); count++) {
      assert(count < 30 * (limits.runs + 5), 'it never ends');
      world.work(calm[count % calm.length], true);
    }
  });
  // Shrinking a walk of this length takes many minutes.
  fc.assert(walk, { seed: Number(MODEL_SEED), numRuns: Number(MODEL_WALKS ?? walks), endOnFailure: true });
  expect([...seen]).toEqual(expect.arrayContaining([...states.slice(1), ...sights, 'cancelled', 'dropped', 'stop']));
});

class World extends Bench {
  /** A step that has been performed, and whose event is yet to be recorded. */
  pending = null;
  passed = { prove: new Set(), review: new Set() };

  constructor(workflow, limits, seen) {
    super(limits, aTask({ workflow, criteria: workflow === 'quick' ? ['it works'] : [] }));
    for (let number = 0; number < WAYS[workflow].subtasks; number++)
      this.task = addSubtask(this.task, { title: `part ${number}`, description: '', after: [] });
    this.seen = seen;
  }

  play(turn) {
    const isWaiting = this.isAtRest() && turn.who < 25;
    if (isWaiting) this.attempt(DECISIONS[this.task.state === 'human-test' ? 1 + (turn.which % 4) : 2]);
    else if (turn.who === 49) this.attempt(DECISIONS[turn.which]);
    else this.work(turn, false);
  }

  work(turn, isLeftAlone) {
    const run = this.open[turn.which % this.open.length];
    const step = this.due(turn.mostRuns);
    if (run && (turn.who % 4 === 0 || !(step || this.pending))) this.answer(run, turn, isLeftAlone);
    else if (this.pending) this.record();
    else if (step) {
      const outcome = isLeftAlone && step.kind === 'publish' ? undefined : OUTCOMES[step.kind]?.[turn.roll];
      const isReader = step.kind === 'collect' && !['developing', 'test'].includes(step.item.state);
      this.pending = { step, epoch: this.task.epoch, event: this.perform(step, isReader ? {} : outcome) };
      if (turn.who % 3 > 0) this.record();
    }
  }

  answer(run, { who, roll }, isLeftAlone) {
    this.change((task) => {
      if (who % 8 === 1 && !isLeftAlone) return countParseError(task, run.id, 'No block.', NOW);
      return this.handIn(run, VERDICTS[TRADES[run.agent]][roll] ?? passingVerdict(run.agent), { costUsd: 0.25 }).task;
    });
    if (run.agent === 'altair' && this.task.runs.at(-1).verdict === 'APPROVED') this.passed.review.add(run.commit);
  }

  record() {
    const { step, epoch, event } = this.pending;
    this.pending = null;
    if (epoch !== this.task.epoch) return void this.seen.add('dropped');
    const { measurement } = event;
    if (
      step.kind === (this.task.workflow === 'mission' ? 'check' : 'prove') &&
      (!measurement.fault || measurement.fault.weak) &&
      (measurement.unreviewed.length === 0 || !this.task.approval)
    ) {
      this.passed.prove.add(measurement.commit);
    }
    this.change((task) => transition(task, deepFreeze(event), this.limits));
  }

  attempt(decision) {
    try {
      this.change(decision);
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
    }
  }

  isAtRest() {
    return !this.pending && !this.due() && this.open.length === 0;
  }

  /** As on the board, the task passes through JSON; and it is frozen, so that changing it in place throws. */
  change(update) {
    const before = deepFreeze(this.task);
    const stored = JSON.parse(JSON.stringify({ version: 1, tasks: [update(before)] }));
    [this.task] = boardSchema.parse(stored).tasks;
    this.checkMove(before, this.task);
    this.checkRuns(this.task);
    const { state, stop, recheck } = this.task;
    const isOver = stop || ['human-test', 'done', 'cancelled'].includes(state);
    assert(isOver || this.due(1) || this.open.length > 0, 'a dead end');
    for (const sight of [state, stop && 'stop', recheck && 'recheck', this.open[1] && 'parallel']) this.seen.add(sight);
  }

  checkMove(before, after) {
    const place = ({ state, cancelledIn }) => WAYS[after.workflow].states.indexOf(cancelledIn ?? state);
    assert(place(after) <= place(before) + 1, `skipped from ${before.state} to ${after.state}`);
    assert(before.state !== 'done' || after.state === 'done', 'left done');
    if (after.state === 'review' || after.state === 'test')
      assert(pendingSubtasks(after).length === 0, 'unmerged work');
    if (after.state !== 'human-test') return;
    assert(this.passed.prove.has(after.head) && after.pr.commit === after.head, 'published an unchecked commit');
    if (after.workflow === 'mission') return;
    assert(this.passed.review.has(after.approval.commit), 'published without a review');
    if (after.workflow === 'quick') return;
    const lastOf = (agent) => after.runs.findLastIndex((run) => run.agent === agent);
    const reviewed = Math.min(lastOf('altair'), lastOf('polaris'));
    assert(lastOf('vega') < lastOf('deneb') && lastOf('deneb') < lastOf('rigel') && lastOf('rigel') < reviewed);
    assert((after.changedTests?.length ?? 0) === after.approval.changedTests, 'an unreviewed declaration');
  }

  checkRuns(task) {
    assert(new Set(this.open.map(({ item, agent }) => item + agent)).size === this.open.length, 'a run is doubled');
    // A mission's two reviewers only read, so they share an item.
    const items = this.open.filter(({ agent }) => agent !== 'analyst').map((run) => findItem(task, run.item));
    assert(new Set(items.map(({ branch }) => branch)).size === items.length, 'two runs on one branch');
    assert(items.length < 2 || items.every(isSubtask), 'a run beside that of the whole task');
    for (const item of items.filter(isSubtask)) {
      const others = items.filter((other) => other !== item);
      const clashes = (other) => other.files.length === 0 || other.files.some((file) => item.files.includes(file));
      assert(!others.some(clashes), 'overlapping subtasks side by side');
      assert(!task.subtasks.some((other) => item.after.includes(other.id) && isUnfinished(other)), 'out of order');
    }
    const cap = Math.max(this.limits.runs, task.workflow === 'mission' ? 2 : 1);
    assert(task.runs.length - (task.spentBefore?.runs ?? 0) <= cap, 'beyond the cap');
    assert(!task.runs.some(({ retry }) => retry?.cycle > this.limits.retries), 'too many retries');
    assert(new Set(task.subtasks.map(({ id }) => id)).size === task.subtasks.length, 'an id twice');
  }
}

function deepFreeze(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
