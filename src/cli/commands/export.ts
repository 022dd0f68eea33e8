import { readBoard } from '../../store/read.ts';
import type { Answer, Call } from '../call.ts';

export async function run({ place }: Call): Promise<Answer> {
  const { version, tasks } = await readBoard(place);
  return { data: { version, tasks } };
}
