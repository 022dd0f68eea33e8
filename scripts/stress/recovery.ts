import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import {
  assertNoOrphans,
  assertNothingGone,
  assertNothingInTheWay,
  litterIn,
  type Outcome,
  outcomeOf,
} from './outcome.ts';
import type { Sandbox } from './sandbox.ts';
import type { Scene } from './scenes.ts';

/** Where one of these has reached the board, it would be refused the second time, or make a second task. */
const DONE_ONCE = ['create', 'move', 'reject'];

/** The board opens with all that it had, and the same command brings about what it would have undisturbed. */
export async function assertRecovers(box: Sandbox, scene: Scene, excused: Partial<Outcome> = {}): Promise<void> {
  await box.ok('list');
  assertNothingGone(scene.before, box.tasks());
  const isDone = DONE_ONCE.includes(scene.args[0] ?? '') && !isDeepStrictEqual(box.tasks(), scene.before);
  if (!isDone) await box.ok(...scene.args);
  // The next write, whichever it is, has to get the lock and clear away any temporary file.
  if (isDone || litterIn(box).length > 0) {
    await box.ok('edit', box.tasks()[0]?.id ?? '', '--priority', 'low');
    assert.deepEqual(litterIn(box), [], `the checkout holds ${litterIn(box)}`);
  }
  assertNothingInTheWay(box);
  assertNoOrphans(box, scene.commits);
  assert.deepEqual({ ...outcomeOf(box), ...excused }, { ...scene.outcome, ...excused });
}
