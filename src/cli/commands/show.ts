import { findItem } from '../../core/task.ts';
import { readTask } from '../../store/read.ts';
import type { Answer, Call } from '../call.ts';
import { resolveId } from '../naming.ts';
import { itemData, itemText } from '../task-view.ts';

export async function run({ place, args }: Call): Promise<Answer> {
  const id = await resolveId(place, args[0]);
  const task = await readTask(place, id.task);
  const item = findItem(task, id.item);
  return { data: itemData(task, item), text: () => itemText(task, item) };
}
