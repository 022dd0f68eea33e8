import { conflictsOn } from '../../engine/conflicts.ts';
import type { Answer, Call } from '../call.ts';
import { render } from '../terminal/layout.ts';

export async function run({ place }: Call): Promise<Answer> {
  const conflicts = await conflictsOn(place);
  const rows = conflicts.map(({ file, tasks }) => [file, tasks.join(', ')]);
  return { data: conflicts, view: () => render([{ rows: rows.length > 0 ? rows : [['No file is claimed twice.']] }]) };
}
