import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Task } from '../../src/core/schema.ts';
import type { WorkflowName } from '../../src/core/vocabulary.ts';
import { endMarkedProcesses } from '../../src/system/strays.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import { describeEnding, Sandbox } from './sandbox.ts';
import { type Step, watchSteps } from './steps.ts';
import { STORIES } from './stories.ts';

/** One command of a story: everything as it stood before, and what the command does if nothing disturbs it. */
export interface Scene {
  name: string;
  args: string[];
  snapshot: string;
  before: Task[];
  /** The agents' commits so far. */
  commits: string[];
  /** The signs of work that it gave, in order. */
  steps: Step[];
  milliseconds: number;
  outcome: Outcome;
}

export interface Recording {
  box: Sandbox;
  scenes: Scene[];
}

let recordings: Promise<Recording[]> | undefined;

/** Each story is played once, in a sandbox of its own. */
export function recordStories(): Promise<Recording[]> {
  recordings ??= Promise.all((Object.keys(STORIES) as WorkflowName[]).map(record));
  return recordings;
}

/** Puts the sandbox back as it was before the scene's command. */
export function rewind(box: Sandbox, { snapshot }: Scene): void {
  endMarkedProcesses(box.mark);
  for (const name of readdirSync(box.home)) rmSync(join(box.home, name), { recursive: true, maxRetries: 5 });
  copyContent(snapshot, box.home);
}

async function record(workflow: WorkflowName): Promise<Recording> {
  const box = await Sandbox.open();
  const shelf = `${box.home}.scenes`;
  mkdirSync(shelf);
  process.once('exit', () => rmSync(shelf, { recursive: true }));
  const scenes: Scene[] = [];
  const commits: string[] = [];
  await STORIES[workflow]({
    box,
    commit: ({ cwd }, files) => commits.push(box.commit(cwd, files)),
    async command(args) {
      const name = `${workflow} scene ${scenes.length + 1} (${args.slice(0, 3).join(' ')})`;
      const [snapshot, before] = [join(shelf, String(scenes.length)), box.tasks()];
      copyContent(box.home, snapshot);
      const steps: Step[] = [];
      const watch = watchSteps(box, (step) => steps.push(step));
      const start = performance.now();
      const ending = await box.run(args, watch).finally(watch.close);
      const milliseconds = performance.now() - start;
      assert(ending.exitCode === 0, `${name} ${describeEnding(ending)}`);
      scenes.push({
        name,
        args,
        snapshot,
        before,
        commits: [...commits],
        steps,
        milliseconds,
        outcome: outcomeOf(box),
      });
      return JSON.parse(ending.stdout);
    },
  });
  return { box, scenes };
}

/** `cp` keeps times and hard links, which git and the backups rely on. */
function copyContent(from: string, to: string): void {
  execFileSync('cp', ['-a', `${from}/.`, to]);
}
