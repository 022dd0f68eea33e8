import { parseId } from '../core/ids.ts';
import { clip } from '../core/phrases.ts';
import type { Item, Task } from '../core/schema.ts';
import { oneLine } from '../render/escape.ts';
import type { Place } from '../store/locate.ts';
import { readBoard } from '../store/read.ts';
import { UnknownId, type UnknownWord } from '../system/errors.ts';
import { lookalike } from '../system/nearest.ts';
import { matcher } from '../views/filter.ts';

/** A question to put after the error's message, or nothing where no name comes near. */
export async function suggestion(error: UnknownWord, findPlace: () => Place): Promise<string> {
  const meant =
    error instanceof UnknownId
      ? await likelyItem(error.given, findPlace).catch(() => undefined)
      : lookalike(error.given, error.known);
  return meant ? ` Did you mean ${meant}?` : '';
}

async function likelyItem(given: string, findPlace: () => Place): Promise<string | undefined> {
  const tasks = (await readBoard(findPlace())).tasks.toReversed();
  const found = byNumber(given, tasks) ?? (given.trim() && tasks.find(matcher({ search: given })));
  return found && `${found.id} (${clip(oneLine(found.title), 40)})`;
}

/** Of ids that are equally near, the newest. Only their digits are compared, as all begin alike. */
function byNumber(given: string, newestFirst: Task[]): Item | undefined {
  const number = /^\W*[a-z]{0,5}\W?(\d{1,9}(?:-\d{1,6})?)\W*$/i.exec(given)?.[1];
  if (!number) return undefined;
  const id = parseId(number);
  const owner = newestFirst.find((task) => task.id === id.task);
  const items: Item[] = owner ? [...owner.subtasks.toReversed(), owner] : newestFirst;
  const digits = (text: string): string => text.slice('TASK-'.length);
  const near = lookalike(
    digits(id.item),
    items.map((item) => digits(item.id)),
  );
  return items.find((item) => digits(item.id) === near);
}
