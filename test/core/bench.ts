import { runId } from '../../src/core/ids.ts';
import { nextStep } from '../../src/core/next-step.ts';
import { acceptReport } from '../../src/core/reporting.ts';
import { findItem, isSubtask, newTask, openRuns, pendingSubtasks } from '../../src/core/task.ts';
import { transition } from '../../src/core/transition.ts';
import { TRADES, writes } from '../../src/core/workflows.ts';

export const NOW = '2026-01-01T00:00:00.000Z';
export const LIMITS = { retries: 3, runs: 40, usd: 25 };
export const BLOCKED = { kind: 'blocked', reason: 'no access' };

export function aTask(draft = {}, id = 'TASK-001') {
  const usual = { title: 'Greet', description: '', priority: 'medium', workflow: 'pipeline', criteria: [] };
  return newTask(id, { ...usual, ...draft }, NOW);
}

export const aCriterion = (id, text = `does ${id}`, kind = 'new') => ({ id, text, kind });
export const part = (title, files = [`${title}.ts`], after = []) => ({ title, files, criteria: [], after });

export const plan = (more = {}) => ({
  kind: 'plan',
  hasSpec: true,
  criteria: [aCriterion('AC-01')],
  subtasks: [],
  ...more,
});
export const validation = (more = {}) => ({ kind: 'validation', confidence: 5, guards: [], questions: [], ...more });
export const build = (more = {}) => ({ kind: 'build', complete: true, changedTests: [], ...more });
export const review = (more = {}) => ({ kind: 'review', approved: true, criteria: {}, findings: [], ...more });
export const testing = (more = {}) => ({
  kind: 'test',
  passed: true,
  mapping: { tests: { 'AC-01': ['greets'] }, manual: {} },
  changedTests: [],
  findings: [],
  ...more,
});

const PASSING = {
  scout: () => ({ kind: 'facts' }),
  planner: plan,
  validator: validation,
  builder: build,
  reviewer: review,
  tester: testing,
};

export const passingVerdict = (agent) => PASSING[TRADES[agent]]();

/** The state machine with a make-believe engine round it: branches are names, and commits are numbers. */
export class Bench {
  tips = new Map();
  verdicts = {};
  steps = [];
  commits = 0;

  constructor(limits = {}, task = aTask()) {
    this.limits = { ...LIMITS, ...limits };
    this.task = task;
  }

  get open() {
    return openRuns(this.task);
  }

  /** The one run that is out. */
  get run() {
    if (this.open.length !== 1) throw new Error(`expected one open run, found ${this.open.length}`);
    return this.open[0];
  }

  commit(branch) {
    this.tips.set(branch, String(++this.commits).padStart(40, '0'));
    return this.tips.get(branch);
  }

  /** Takes every step that is due. `outcomes` says, by kind of step, what goes otherwise than well the first time. */
  advance(outcomes = {}, mostRuns = undefined) {
    const left = { ...outcomes };
    for (let step = this.due(mostRuns); step; step = this.due(mostRuns)) {
      this.steps.push(step.kind);
      this.task = transition(this.task, this.perform(step, left[step.kind]), this.limits);
      delete left[step.kind];
    }
    return this;
  }

  due(mostRuns) {
    return nextStep(this.task, this.limits, mostRuns);
  }

  handIn(run, verdict, usage = {}) {
    this.verdicts[run.id] = verdict;
    this.task = acceptReport(this.task, run.id, { verdict, digest: run.id, usage }, NOW);
    return this;
  }

  report(verdict, outcomes = {}, run = this.run) {
    return this.handIn(run, verdict).advance(outcomes);
  }

  /** Lets every agent pass until the task is in this state. */
  reach(state) {
    this.advance();
    while (this.task.state !== state) this.report(passingVerdict(this.open[0].agent), {}, this.open[0]);
    return this;
  }

  /** Plans the task with these subtasks, and starts on them. */
  split(...subtasks) {
    return this.reach('planned').report(plan({ subtasks })).reach('developing');
  }

  decide(decision, ...details) {
    this.task = decision(this.task, ...details);
    return this.advance();
  }

  perform(step, outcome = {}) {
    return { item: step.item.id, ...this.eventOf(step, outcome) };
  }

  eventOf({ kind, item, orders, stop }, outcome) {
    const { task } = this;
    const tip = this.tips.get(task.branch);
    const conflict = outcome.conflict && { commit: tip, name: 'main', files: outcome.conflict };
    switch (kind) {
      case 'start':
        return { kind: 'started' };
      case 'branch':
        return this.branch(item);
      case 'dispatch':
        return { kind: 'dispatched', runs: orders.map((order, index) => this.newRun(order, index)) };
      case 'collect':
        return { ...this.collect(item), conflict };
      case 'merge':
        return conflict ? { kind: 'conflicted', conflict } : { kind: 'merged', head: this.commit(task.branch) };
      case 'update':
        return conflict
          ? { kind: 'conflicted', conflict }
          : { kind: 'updated', head: tip, baseCommit: task.baseCommit };
      case 'check':
      case 'prove':
        return { kind: 'measured', measurement: { commit: tip, evidence: 'e', flaky: [], unreviewed: [], ...outcome } };
      case 'publish':
        if (outcome.moved) return { kind: 'outdated', head: this.commit(task.branch) };
        if (tip !== task.checked) return { kind: 'outdated', head: tip };
        if (outcome.secrets) return { kind: 'stopped', stop: { reason: 'a secret', secrets: outcome.secrets } };
        return { kind: 'published', pr: { url: null, draft: false, branch: task.branch, commit: tip } };
      default:
        return { kind: 'stopped', stop };
    }
  }

  branch(item) {
    const { task } = this;
    const isAlone = isSubtask(item) && pendingSubtasks(task).length === 1 && task.workflow !== 'mission';
    const branch = isAlone ? task.branch : `constellation/${item.id}`;
    const commit = this.tips.get(branch) ?? this.commit(branch);
    return { kind: 'branched', branch, worktree: branch, base: isSubtask(item) ? undefined : { name: 'main', commit } };
  }

  newRun({ item, agent, model = 'standard', retry }, index) {
    const id = runId(this.task.id, this.task.runs.length + index + 1);
    const commit = this.tips.get(item.branch);
    return { id, item: item.id, agent, model, status: 'open', commit, startedAt: NOW, retry };
  }

  collect({ id }) {
    const runs = this.task.runs.filter(({ item, status }) => item === id && status === 'ended');
    const [run] = runs;
    const branch = findItem(this.task, id).branch ?? this.task.branch;
    const verdicts = Object.fromEntries(
      runs.filter(({ verdict }) => verdict).map((each) => [each.id, this.verdicts[each.id]]),
    );
    return { kind: 'collected', verdicts, head: writes(run.agent) ? this.commit(branch) : run.commit };
  }
}
