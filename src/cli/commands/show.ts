import { findItem } from '../../core/task.ts';
import { readTask } from '../../store/read.ts';
import { DOCUMENTS, type DocumentKind } from '../../views/documents.ts';
import type { Answer, Call } from '../call.ts';
import { itemData } from '../item-answer.ts';
import { resolveId } from '../naming.ts';
import { taskScreen } from '../screens/task.ts';
import { render } from '../terminal/layout.ts';

export async function run({
  place,
  args,
  options,
}: Call<Partial<Record<DocumentKind, string | true>>>): Promise<Answer> {
  const [given, runName] = (args[0] ?? '').split(/\.(?=r\d+$)/i);
  const id = await resolveId(place, given);
  const task = await readTask(place, id.task);
  const item = findItem(task, id.item);
  const kind = DOCUMENTS.find((each) => options[each] !== undefined);
  if (kind) {
    const name = options[kind] === true ? runName : options[kind];
    return (await import('../run-answers.ts')).documentAnswer(place, task, item, kind, name);
  }
  if (runName) return (await import('../run-answers.ts')).runAnswer(place, task, item, runName);
  return { data: itemData(task, item), view: () => render(taskScreen(place, task, item)) };
}
