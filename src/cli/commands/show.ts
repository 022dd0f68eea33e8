import { parseId } from '../../core/ids.ts';
import { findItem } from '../../core/task.ts';
import { readTask } from '../../store/read.ts';
import type { Answer, Call } from '../call.ts';
import { itemData, itemText } from '../task-view.ts';

export async function run({ place, args }: Call): Promise<Answer> {
  const id = parseId(args[0] ?? '');
  const task = await readTask(place, id.task);
  const item = findItem(task, id.item);
  return { data: itemData(task, item), text: () => itemText(task, item) };
}
