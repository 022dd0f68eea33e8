import { writeFileSync } from 'node:fs';
import { FORMATS } from './formats.ts';
import { assertReadsSafely, damage } from './fuzzing.ts';
import { Trial, tally } from './trial.ts';

// A process of its own, which can be ended where a reader hangs or takes all the memory. The text is then in `folder`.

const [folder, seed, cases] = process.argv.slice(2);
const trial = new Trial(Number(seed), false);
for (const [name, format] of Object.entries(FORMATS)) {
  const results: string[] = [];
  for (let number = 1; number <= Number(cases); number++) {
    const text = damage(format, trial.dice(`${name} ${number}`));
    const file = `${folder}/text-${trial.violations.length + 1}`;
    writeFileSync(file, text);
    await trial.attempt(`${name}, ${file}`, () => results.push(assertReadsSafely(format, text)));
  }
  console.log(`${name}: ${tally(results)}`);
}
process.exitCode = trial.violations.length > 0 ? 1 : 0;
