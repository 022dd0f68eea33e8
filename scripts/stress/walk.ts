import assert from 'node:assert/strict';
import type { Task } from '../../src/core/schema.ts';
import { openRuns } from '../../src/core/task.ts';
import { STATES, type State, type WorkflowName } from '../../src/core/vocabulary.ts';
import { TRADES } from '../../src/core/workflows.ts';
import { type Action, type Dispatch, dispatchesOf } from '../../src/engine/action.ts';
import { ADVANCE, CREATION, PASSING, play } from './agents.ts';
import { describeEnding, type Sandbox } from './sandbox.ts';
import type { Dice } from './trial.ts';

/** The model: each workflow's states, and who must have passed, in this order, for a task to be in each. */
const WAYS: Record<WorkflowName, Partial<Record<State, string>>> = {
  pipeline: {
    todo: '',
    planned: '',
    validating: 'vega',
    developing: 'vega deneb',
    review: 'vega deneb rigel',
    test: 'vega deneb rigel altair',
    'human-test': 'vega deneb rigel altair polaris',
    done: 'vega deneb rigel altair polaris',
  },
  quick: { todo: '', developing: '', review: 'rigel', 'human-test': 'rigel altair', done: 'rigel altair' },
  mission: {
    todo: '',
    developing: '',
    review: 'scout worker inspector scout worker analyst',
    'human-test': 'scout worker inspector scout worker analyst',
    done: 'scout worker inspector scout worker analyst',
  },
};
const FAILING = { builder: 'FAILED', reviewer: 'REJECTED', tester: 'FAIL' } as Record<string, string>;
const DECISIONS = [['cancel', '1'], ['resume', '1'], ['reject', '1', '--note', 'No.'], ['next-subtask', '1'], ADVANCE];
/** The longest workflow takes nine answers once every agent passes. */
const MOST_CALM_TURNS = 30;

/** Random commands, then agents that all pass and a person who follows each hint. Returns the commands that it ran. */
export async function walk(box: Sandbox, workflow: WorkflowName, turns: number, dice: Dice): Promise<string[][]> {
  const history: string[][] = [];
  const dispatched = new Map<string, Dispatch>();
  const task = (): Task => box.tasks()[0] as Task;
  const command = async (args: string[]): Promise<Action> => {
    const before = task();
    history.push(args);
    const ending = await box.run(args);
    try {
      assert([0, 2, 3, 4, 5].includes(ending.exitCode ?? -1), `it ${describeEnding(ending)}`);
      const answer = JSON.parse(ending.stdout);
      assert(ending.exitCode === 0 || answer.hint || answer.next, `no way out is printed: ${ending.stdout}`);
      assertLawful(before, task(), args);
      for (const dispatch of dispatchesOf(answer)) dispatched.set(dispatch.run, dispatch);
      return answer;
    } catch (error) {
      throw new Error(`${(error as Error).message}, after: ${history.map((words) => words.slice(0, 5).join(' '))}`);
    }
  };
  const reports: string[][] = [];
  const randomCommand = (): string[] => {
    const open = openRuns(task()).flatMap(({ id }) => dispatched.get(id) ?? []);
    const roll = dice.below(20);
    if (roll === 0) return ['edit', '1', '--desc', `Edited ${history.length}`];
    if (roll <= 2) return ['move', '1', dice.pick(STATES)];
    if (roll <= 5) return dice.pick([...DECISIONS, ...reports.slice(-3)]);
    if (open.length === 0) return task().stop || task().state === 'cancelled' ? ['resume', '1'] : ADVANCE;
    const dispatch = dice.pick(open);
    const trade = TRADES[dispatch.agent];
    const odd = [{ verdict: 'BLOCKED' }, { verdict: 'MAYBE' }, { confidence: 1, verdict: FAILING[trade] }];
    reports.push(play(box, dispatch, roll <= 10 ? dice.pick(odd) : PASSING[trade]));
    return reports.at(-1) ?? ADVANCE;
  };

  for (const args of CREATION[workflow]) await box.ok(...args);
  for (let turn = 0; turn < turns; turn++) await command(randomCommand());
  let action = await command(ADVANCE);
  for (let turn = 0; action.action !== 'all-done'; turn++) {
    assert(turn < MOST_CALM_TURNS && action.action !== 'blocked', `a dead end: ${JSON.stringify(action)}`);
    const [dispatch] = dispatchesOf(action);
    action = await command(dispatch ? play(box, dispatch) : action.action === 'stop' ? wayOut(action.hint) : ADVANCE);
  }
  return history;
}

/** No state is skipped, and no work has two runs. */
export function assertLawful(before: Task, after: Task, [verb]: string[]): void {
  const way = WAYS[after.workflow];
  const state = after.cancelledIn ?? after.state;
  const passed = after.runs.filter(({ verdict = '' }) => /^(READY|COMPLETE|APPROVED|PASS|CLEAR .*)$/.test(verdict));
  const needed = new RegExp(way[state]?.replaceAll(' ', '.*') ?? '$.');
  assert(needed.test(passed.map(({ agent }) => agent).join(' ')), `${state} was reached without ${way[state]}`);
  const steps = Object.keys(way).indexOf(state) - Object.keys(way).indexOf(before.cancelledIn ?? before.state);
  assert(verb !== 'move' || steps === 0 || steps === 1, `move went from ${before.state} to ${state}`);
  assert(state !== 'done' || before.state === 'done' || verb === 'move', 'it is done without a person');
  const work = openRuns(after).map(({ item, agent }) => `${item} ${agent}`);
  assert(new Set(work).size === work.length, `a run is doubled: ${work}`);
}

function wayOut(hint: string): string[] {
  const [, id] = / resume (TASK-\d+)/.exec(hint) ?? [];
  assert(id, `a stop names no way out: ${hint}`);
  return ['resume', id, '--note', 'Go on.'];
}
