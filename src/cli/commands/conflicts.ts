import { findConflicts } from '../../core/claims.ts';
import { oneLine } from '../../render/escape.ts';
import { readBoard } from '../../store/read.ts';
import type { Answer, Call } from '../call.ts';
import { table } from '../output.ts';

export async function run({ place }: Call): Promise<Answer> {
  const conflicts = findConflicts((await readBoard(place)).tasks);
  return {
    data: conflicts,
    text: () =>
      table(conflicts.map(({ file, tasks }) => [oneLine(file), tasks.join(', ')])) || 'No file is claimed twice.',
  };
}
