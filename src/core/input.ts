import { InputError, UnknownWord } from '../system/errors.ts';
import { parseId } from './ids.ts';
import { LONGEST_TITLE } from './vocabulary.ts';

// What a person gives us, read alike on the command line and in the page.

/** One of the given words, in any letter case. */
export function oneOf<Word extends string>(words: readonly Word[], what: string, given = ''): Word {
  const word = words.find((known) => known.toLowerCase() === given.trim().toLowerCase());
  if (!word) throw new UnknownWord(`"${given}" is not ${what}.`, `Use one of: ${words.join(', ')}.`, given, words);
  return word;
}

/** For commands that act on a whole task. */
export function wholeTaskId(text = ''): string {
  const { task, item } = parseId(text);
  if (item !== task) throw new InputError(`${item} is a subtask, and this command takes a task.`, `Use ${task}.`);
  return task;
}

export function titleText(value: string): string {
  const title = value.replace(/\s+/g, ' ').trim();
  if (title && title.length <= LONGEST_TITLE) return title;
  throw new InputError(
    `A title needs 1 to ${LONGEST_TITLE} characters, and this one has ${title.length}.`,
    'Keep it short, and put the rest in the description.',
  );
}
