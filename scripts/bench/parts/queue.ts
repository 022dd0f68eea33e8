import { board } from '../../demo/orchestrate.ts';
import { removeExample } from '../boards.ts';
import { makeFleet } from '../fleet.ts';
import { elapsedMs, median } from '../timing.ts';

const AGENT_SECONDS = 3;

export async function run(): Promise<void> {
  const { ratio, handoverMs } = timeQueue();
  console.log(`A runner with scripted agents of ${AGENT_SECONDS} s each:
  8 tasks at --jobs 8, against one   ${ratio.toFixed(2)}x
  from one agent's end to the next   ${handoverMs.toFixed(0)} ms`);
}

/** Eight tasks at once against one, and the board's time between two agents where no checks stand between. */
function timeQueue(): { ratio: number; handoverMs: number } {
  const [one, eight] = [makeFleet(1, AGENT_SECONDS), makeFleet(8, AGENT_SECONDS)];
  const [oneMs = 0, eightMs = 0] = [one, eight].map(({ root, args }) => elapsedMs(() => board(root, ...args)));
  const entries = one.entries();
  const gaps = entries.flatMap(({ agent, ended }, index) => {
    const next = entries[index + 1]?.started;
    return ended && next && agent !== 'rigel' ? next - ended : [];
  });
  for (const { root } of [one, eight]) removeExample(root);
  return { ratio: eightMs / oneMs, handoverMs: median(gaps) };
}
