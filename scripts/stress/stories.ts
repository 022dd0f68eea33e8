import assert from 'node:assert/strict';
import type { Agent, WorkflowName } from '../../src/core/vocabulary.ts';
import { type Action, type Dispatch, dispatchesOf } from '../../src/engine/action.ts';
import { writeFiles } from '../demo/example.ts';
import { ADVANCE, CREATION, play } from './agents.ts';
import type { Sandbox } from './sandbox.ts';

/** What a story is told through: each command becomes a scene. */
export interface Stage {
  box: Sandbox;
  command(args: string[]): Promise<Action>;
  /** An agent commits. That commit must never be orphaned. */
  commit(dispatch: Dispatch, files: Record<string, string>): void;
}

/** What an agent does on its first run, beside its usual work. */
type Quirks = Partial<Record<Agent, (dispatch: Dispatch) => unknown>>;

/** One task in each workflow. Between them they take every step that writes. */
export const STORIES: Record<WorkflowName, (stage: Stage) => Promise<void>> = {
  async pipeline(stage) {
    const { box } = stage;
    await deliver(stage, await begin(stage, 'pipeline'), {
      rigel: (dispatch) => {
        box.commit(box.root, { 'NEWS.md': 'The base has moved.\n' });
        for (const name of ['left-behind', 'stray']) {
          box.git('-C', dispatch.cwd, 'switch', '--detach', `constellation/${dispatch.task}`);
          stage.commit(dispatch, { [name]: name });
        }
      },
      altair: (dispatch) => stage.commit(dispatch, { scribble: 'A reviewer should only read.\n' }),
    });
    await stage.command(['move', '1', 'done']);
  },

  async quick(stage) {
    const { box } = stage;
    const [first] = dispatchesOf(await begin(stage, 'quick'));
    assert(first);
    writeFiles(first.cwd, { 'half-done': 'Written before the task was cancelled.\n' });
    await stage.command(['cancel', '1']);
    await deliver(stage, await stage.command(['resume', '1', '--brief']), {
      rigel: () => box.commit(box.root, { 'src/greeting': 'This conflicts.\n' }),
    });
    await stage.command(['reject', '1', '--note', 'Once more.']);
    await deliver(stage, await stage.command(ADVANCE), {});
  },

  async mission(stage) {
    await deliver(stage, await begin(stage, 'mission'), {
      worker: (dispatch) => stage.commit(dispatch, { committed: 'By the worker itself.\n' }),
    });
    await stage.command(['move', '1', 'done']);
  },
};

async function begin({ command }: Stage, workflow: WorkflowName): Promise<Action> {
  for (const args of CREATION[workflow]) await command(args);
  return command(ADVANCE);
}

async function deliver({ box, command }: Stage, first: Action, quirks: Quirks): Promise<void> {
  let action = first;
  for (const open = dispatchesOf(first); open[0]; open.push(...dispatchesOf(action))) {
    const dispatch = open.shift() as Dispatch;
    quirks[dispatch.agent]?.(dispatch);
    delete quirks[dispatch.agent];
    action = await command(play(box, dispatch));
  }
  assert(action.action === 'all-done', `The story ended with ${JSON.stringify(action)}`);
}
