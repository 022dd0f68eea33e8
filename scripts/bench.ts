import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename } from 'node:path';
import { installPacked } from './bench/installing.ts';

const PARTS = readdirSync(new URL('bench/parts', import.meta.url)).map((file) => basename(file, '.ts'));

// Node reads this file at every start, which would slow the bare start too and flatter the ratios.
delete process.env.NODE_EXTRA_CA_CERTS;

process.env.CONSTELLATION_BENCH_BIN ??= installPacked();

console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : PARTS) {
  if (!PARTS.includes(name)) throw new Error(`There is no part "${name}". The parts are ${PARTS.join(', ')}.`);
  console.log(`\n# ${name}`);
  const part: { run(): Promise<void> } = await import(`./bench/parts/${name}.ts`);
  await part.run();
}
