import { setTimeout as sleep } from 'node:timers/promises';
import { kill } from '../../../src/system/process.ts';
import { markedProcesses } from '../../../src/system/strays.ts';
import { assertRecovers } from '../recovery.ts';
import type { Sandbox } from '../sandbox.ts';
import { type Recording, recordStories, rewind, type Scene } from '../scenes.ts';
import { findWorker, STEPS, type Step, stepOfProcesses, watchSteps } from '../steps.ts';
import { type Dice, type Trial, tally } from '../trial.ts';

/** The shortest steps are the easiest to miss, so they have two turns. Without a step, any moment will do. */
const AIMS: (Step | undefined)[] = [...STEPS, 'commit', 'merge', undefined];
const VICTIMS = ['the whole tree', 'the whole tree', 'the call alone', 'the call alone', 'the worker alone'] as const;
/** How long after the sign of a step the kill may come: about as long as that step takes. */
const SPREAD_MS: Record<Step, number> = { board: 0.5, worktree: 8, commit: 1, merge: 3, checks: 20, push: 25 };
/** How long the children of a killed process may dawdle, as git does in a large repository. */
const SLOWEST_ORPHAN_MS = 600;
const MOST_TRIES_FOR_EACH_KILL = 20;

/** A kill comes `delayMs` after the `count`th sign of a step or, without a step, after the start. */
interface Aim {
  scene: Scene;
  step?: Step;
  count: number;
  delayMs: number;
}

interface Hit {
  step: string;
  victim: string;
  /** Resolves when the survivors have been let go. */
  released: Promise<void>;
}

export async function run(trial: Trial): Promise<void> {
  const recordings = await recordStories();
  const wanted = trial.size(18, 1000);
  const hits: Hit[] = [];
  let tries = 0;
  const lanes = recordings.map(async (recording, lane) => {
    const share = Math.floor((wanted + lane) / recordings.length);
    for (let landed = 0, number = 0; landed < share && number < share * MOST_TRIES_FOR_EACH_KILL; number++, tries++) {
      const dice = trial.dice(`kill ${lane} ${number}`);
      const aim = takeAim(recording, dice, AIMS[(number + 3 * lane) % AIMS.length]);
      const hit = await strike(recording.box, aim, dice);
      if (!hit) continue;
      landed++;
      if (hits.push(hit) % 100 === 0) console.error(`${hits.length} kills so far`);
      const name = `${aim.scene.name}, ${hit.victim} killed in ${hit.step}`;
      await trial.attempt(name, () => assertRecovers(recording.box, aim.scene));
      await hit.released;
    }
  });
  await Promise.all(lanes);
  console.log(`${hits.length} kills landed on a live process; ${tries - hits.length} more came too late`);
  console.log(`In: ${tally(hits.map(({ step }) => step))}`);
  console.log(`Of: ${tally(hits.map(({ victim }) => victim))}`);
  if (hits.length < wanted) throw new Error(`only ${hits.length} of ${wanted} kills landed`);
}

function takeAim({ scenes }: Recording, dice: Dice, step: Step | undefined): Aim {
  if (!step) {
    const scene = dice.pick(scenes);
    return { scene, count: 0, delayMs: dice.fraction() * scene.milliseconds };
  }
  const signs = scenes.flatMap((scene) =>
    scene.steps.filter((sign) => sign === step).map((_, index) => ({ scene, count: index + 1 })),
  );
  return { ...dice.pick(signs), step, delayMs: dice.fraction() * SPREAD_MS[step] };
}

/** Null where the command had ended before its moment came. */
async function strike(box: Sandbox, { scene, step, count, delayMs }: Aim, dice: Dice): Promise<Hit | null> {
  rewind(box, scene);
  let hit: Hit | null = null;
  let signs = 0;
  const fire = (): void => {
    hit = freezeAndKill(box, call.pid, dice);
  };
  const watch = watchSteps(box, (sign) => {
    if (sign !== step || ++signs !== count) return;
    // Timers are too coarse for a step of a millisecond.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delayMs);
    fire();
  });
  const call = box.start(scene.args, watch);
  const timer = step ? undefined : setTimeout(fire, delayMs);
  await call.ended.finally(watch.close);
  clearTimeout(timer);
  return hit;
}

/** Everything is frozen first, so that the step can be seen, and no process of a tree outlives another by a moment. */
function freezeAndKill(box: Sandbox, call: number, dice: Dice): Hit | null {
  signal([-call], 'SIGSTOP');
  const frozen = new Set<number>();
  for (let fresh = markedProcesses(box.mark); fresh.length > 0; ) {
    signal(fresh, 'SIGSTOP');
    for (const pid of fresh) frozen.add(pid);
    fresh = markedProcesses(box.mark).filter((pid) => !frozen.has(pid));
  }
  const everyone = [-call, ...frozen];
  if (!frozen.has(call)) {
    signal(everyone, 'SIGCONT');
    return null;
  }
  const step = stepOfProcesses(box, [...frozen]);
  const worker = findWorker([...frozen]);
  const victim = dice.pick(VICTIMS.filter((name) => worker || name !== 'the worker alone'));
  const targets = { 'the whole tree': everyone, 'the call alone': [call], 'the worker alone': [worker ?? call] };
  signal(targets[victim], 'SIGKILL');
  if (victim === 'the worker alone') signal([call], 'SIGCONT');
  const pause = victim === 'the whole tree' ? 0 : dice.below(SLOWEST_ORPHAN_MS);
  return { step, victim, released: sleep(pause).then(() => signal(everyone, 'SIGCONT')) };
}

function signal(pids: number[], name: NodeJS.Signals): void {
  for (const pid of pids) kill(pid, name);
}
