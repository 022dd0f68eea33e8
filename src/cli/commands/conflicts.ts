import { findConflicts } from '../../core/claims.ts';
import { readBoard } from '../../store/read.ts';
import type { Answer, Call } from '../call.ts';

export async function run({ place }: Call): Promise<Answer> {
  const conflicts = findConflicts((await readBoard(place)).tasks);
  const rows = conflicts.map(({ file, tasks }) => [file, tasks.join(', ')]);
  return { data: conflicts, view: () => [{ rows: rows.length > 0 ? rows : [['No file is claimed twice.']] }] };
}
