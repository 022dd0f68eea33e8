import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { makeBoard, removeExample } from '../boards.ts';
import { timeProcesses } from '../processes.ts';

const TSX = createRequire(import.meta.url).resolve('tsx/cli');
const ENTRY = fileURLToPath(new URL('../../board.ts', import.meta.url));

export async function run(): Promise<void> {
  const cwd = makeBoard(10, 'fresh');
  const empty = join(cwd, 'empty.ts');
  writeFileSync(empty, 'export {};\n');
  const commands = [['status'], ['show', '5'], ['create', '--title', 'One more'], ['pipeline', '1', '--exec']];
  const lines = [[empty], ...commands.map((command) => [ENTRY, ...command])];
  const [bare = 0, ...times] = timeProcesses(
    7,
    lines.map((line) => ({ cwd, args: () => [TSX, ...line] })),
  );
  removeExample(cwd);
  console.log(`\`tsx scripts/board.ts\`, as multiples of tsx on an empty file (${bare.toFixed(0)} ms):`);
  for (const [index, [name]] of commands.entries())
    console.log(`  ${name}  ${((times[index] ?? 0) / bare).toFixed(2)}x`);
}
