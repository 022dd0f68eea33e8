import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { Trial } from './stress/trial.ts';

const PARTS = ['writers', 'kills', 'damage', 'sequences', 'readers', 'limits'];
const USAGE = `Usage: npm run stress -- [--quick] [--seed N] [--count N] [${PARTS.join(' | ')}]...`;

const { seed, quick, count, parts } = readArguments();
console.log(`Seed ${seed}, Node ${process.version}`);
// Exiting runs the handlers that end our processes and remove our folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

let violations = 0;
for (const name of parts) {
  console.log(`\n# ${name}`);
  const start = performance.now();
  const trial = new Trial(seed, quick, count);
  const part: { run(trial: Trial): Promise<void> } = await import(`./stress/parts/${name}.ts`);
  await trial.attempt(name, () => part.run(trial));
  console.log(`${trial.violations.length} violations in ${Math.round((performance.now() - start) / 1000)} s`);
  violations += trial.violations.length;
}
process.exitCode = violations > 0 ? 1 : 0;

function readArguments(): { seed: number; quick: boolean; count?: number; parts: string[] } {
  try {
    const options = { seed: { type: 'string' }, count: { type: 'string' }, quick: { type: 'boolean' } } as const;
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const unknown = positionals.find((name) => !PARTS.includes(name));
    if (unknown) throw new Error(`There is no part "${unknown}".`);
    if (![values.seed, values.count].every((value) => value === undefined || /^[1-9]\d{0,8}$/.test(value)))
      throw new Error('--seed and --count take a whole number from 1.');
    return {
      seed: Number(values.seed ?? randomInt(1, 1e9)),
      quick: values.quick ?? false,
      count: values.count ? Number(values.count) : undefined,
      parts: positionals.length > 0 ? positionals : PARTS,
    };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}
