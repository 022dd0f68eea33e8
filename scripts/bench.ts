import { cpus } from 'node:os';
import { timeCommands } from './bench/commands.ts';
import { timeImports } from './bench/importing.ts';
import { timeComparison } from './bench/large-suite.ts';
import { median } from './bench/timing.ts';
import { AGENT_SECONDS, countSurvivors, timeQueue } from './bench/unattended.ts';
import { timeWholeTask } from './bench/whole-task.ts';

const PARTS: Record<string, () => void | Promise<void>> = {
  commands() {
    console.table(Object.fromEntries([10, 1000, 10_000].map((size) => [`${size} tasks`, timeCommands(size)])));
  },
  task() {
    const tasks = Array.from({ length: 5 }, timeWholeTask);
    const [cost] = tasks;
    console.log(`One task with five scripted agents:
  the board's own time, tests aside  ${median(tasks.map(({ boardMs }) => boardMs)).toFixed(0)} ms
  largest --brief action             ${cost?.largestAction} bytes
  all its actions together           ${cost?.allActions} bytes
  test runs                          ${cost?.fullRuns} full, ${cost?.selectedRuns} selected`);
  },
  import() {
    console.log('Seconds to import into an empty board, and to import the same again:');
    console.table(Object.fromEntries([10_000, 100_000].map((size) => [`${size} tasks`, timeImports(size)])));
  },
  junit() {
    console.log(`Reading and comparing two JUnit reports of 50,000 tests: ${timeComparison(50_000).toFixed(0)} ms`);
  },
  queue() {
    const { ratio, handoverMs } = timeQueue();
    console.log(`A runner with scripted agents of ${AGENT_SECONDS} s each:
  8 tasks at --jobs 8, against one   ${ratio.toFixed(2)}x
  from one agent's end to the next   ${handoverMs.toFixed(0)} ms`);
  },
  async interruptions() {
    const { started, alive } = await countSurvivors(50);
    console.log(
      `After 50 interruptions, ${alive} of the ${started} processes that scripted agents ran were left alive`,
    );
  },
};

// Node reads this file at every start, which would slow the bare start too and flatter the ratios.
delete process.env.NODE_EXTRA_CA_CERTS;

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part "${name}". The parts are ${Object.keys(PARTS).join(', ')}.`);
  console.log();
  await part();
}
