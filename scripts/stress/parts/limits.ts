import assert from 'node:assert/strict';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Action, dispatchesOf } from '../../../src/engine/action.ts';
import { writeFiles } from '../../demo/example.ts';
import { ADVANCE, CREATION, play } from '../agents.ts';
import { describeEnding, type Sandbox, SETTINGS, withSandbox } from '../sandbox.ts';
import type { Trial } from '../trial.ts';

/** On all the memory that each process may write to. Node itself needs some 100 MB of that. */
const CAP_MB = 200;
const MB = 2 ** 20;
const DEEP = 400_000;

/** A number is the size of a file with nothing written in it. */
type Case = [reader: keyof typeof READERS, limit: string, content: string | number, refusal: RegExp];

const CASES: Case[] = [
  ['report', '1 MB', 4096 * MB, /too large/],
  ['report', 'a block of 200,000 characters', `\`\`\`verdict\n${'a: b\n'.repeat(50_000)}\`\`\`\n`, /over 200000/],
  ['report', '50 levels', `\`\`\`verdict\n${'['.repeat(100_000)}\n\`\`\`\n`, /deeper than 50/],
  ['junit', '200 MB', 4096 * MB, /limit of 200 MB/],
  ['junit', '100 levels', '<testsuite>'.repeat(DEEP) + '</testsuite>'.repeat(DEEP), /nested too deeply/],
  ['lcov', '200 MB', 4096 * MB, /limit of 200 MB/],
  ['lcov', '100 levels', `<report>${'<group>'.repeat(DEEP)}`, /nested too deeply/],
  [
    'lcov',
    'the lines that a Go profile may span',
    `mode: set\n${'a.go:1.1,999999.1 1 1\n'.repeat(1000)}`,
    /spans more lines/,
  ],
  ['import', '256 MB', 4096 * MB, /too large/],
  ['import', 'front matter of 20,000 characters', `---${'\n'.repeat(DEEP)}---\n`, /over 20000/],
  ['import', '100 levels', `{"tasks":${'['.repeat(20 * DEEP)}`, /deeper than 100/],
];

/** Each gives the command that has the board read the file. */
const READERS = {
  report: (_: Sandbox, file: string): string[] => ['verify', '1', '--report-file', file],
  import: (_: Sandbox, file: string): string[] => ['import', file],
  junit: (box: Sandbox, file: string): string[] => verifyWith(box, { command: `ln ${file} junit.xml` }),
  lcov: (box: Sandbox, file: string): string[] =>
    verifyWith(box, { command: `${SETTINGS.test.command}; ln ${file} lcov.info`, lcov: 'lcov.info' }),
};

export function run(trial: Trial): Promise<void> {
  return withSandbox(async (box) => {
    for (const args of CREATION.quick) await box.ok(...args);
    for (const dispatch of dispatchesOf(await box.ok<Action>(...ADVANCE))) play(box, dispatch);
    const file = join(box.home, 'input');
    for (const [reader, limit, content, refusal] of CASES) {
      await trial.attempt(`${reader} past ${limit}`, async () => {
        writeFileSync(file, typeof content === 'string' ? content : '');
        if (typeof content === 'number') truncateSync(file, content);
        const start = performance.now();
        const ending = await box.run(READERS[reader](box, file), { prelude: `ulimit -d ${CAP_MB * 1024}` });
        assert(ending.exitCode !== 0 && refusal.test(ending.stdout), `it ${describeEnding(ending)}`);
        console.log(
          `${reader} past ${limit}: refused in ${Math.round(performance.now() - start)} ms within ${CAP_MB} MB`,
        );
      });
    }
  });
}

function verifyWith(box: Sandbox, test: object): string[] {
  writeFiles(box.root, { 'constellation.json': JSON.stringify({ test }) });
  return ['verify', '1', '--report-file', join(box.home, 'TASK-001.r1.md')];
}
