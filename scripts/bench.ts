import { cpus } from 'node:os';
import { timeCommands } from './bench/commands.ts';
import { timeComparison } from './bench/large-suite.ts';
import { median } from './bench/timing.ts';
import { timeWholeTask } from './bench/whole-task.ts';

// Node reads this file at every start, which would slow the bare start too and flatter the ratios.
delete process.env.NODE_EXTRA_CA_CERTS;

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}\n`);
console.table(Object.fromEntries([10, 1000, 10_000].map((size) => [`${size} tasks`, timeCommands(size)])));

const tasks = Array.from({ length: 5 }, timeWholeTask);
const [cost] = tasks;
console.log(`
One task with five scripted agents:
  the board's own time, tests aside  ${median(tasks.map(({ boardMs }) => boardMs)).toFixed(0)} ms
  largest --brief action             ${cost?.largestAction} bytes
  all its actions together           ${cost?.allActions} bytes
  test runs                          ${cost?.fullRuns} full, ${cost?.selectedRuns} selected

Reading and comparing two JUnit reports of 50,000 tests: ${timeComparison(50_000).toFixed(0)} ms`);
