import { InvalidArgumentError } from 'commander';
import { type ParsedId, parseId } from '../core/ids.ts';
import { LONGEST_TEXT, LONGEST_TITLE } from '../core/vocabulary.ts';
import { InputError, UnknownWord } from '../system/errors.ts';

/** One of the given words, in any letter case. */
export function oneOf<Word extends string>(words: readonly Word[], what: string, given = ''): Word {
  const word = words.find((known) => known.toLowerCase() === given.trim().toLowerCase());
  if (!word) throw new UnknownWord(`"${given}" is not ${what}.`, `Use one of: ${words.join(', ')}.`, given, words);
  return word;
}

/** For commands that act on a whole task. */
export function wholeTaskId(text = ''): string {
  const { task, item }: ParsedId = parseId(text);
  if (item !== task) throw new InputError(`${item} is a subtask, and this command takes a task.`, `Use ${task}.`);
  return task;
}

export function someText(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It may not be blank.');
  return value.trim();
}

export function titleText(value: string): string {
  const title = value.replace(/\s+/g, ' ').trim();
  if (title && title.length <= LONGEST_TITLE) return title;
  throw new InputError(
    `A title needs 1 to ${LONGEST_TITLE} characters, and this one has ${title.length}.`,
    'Keep it short, and put the rest in --desc.',
  );
}

export function appended(value: string, earlier: string[] = []): string[] {
  return [...earlier, someText(value)];
}

/** For an option that may be repeated, or given a list with commas. */
export function listed(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',')];
}

export function wholeNumber(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

export function positiveNumber(value: string): number {
  if (wholeNumber(value) === 0) throw new InvalidArgumentError('It must be at least 1.');
  return Number(value);
}

export function amount(value: string): number {
  if (!/^\d{1,9}(\.\d+)?$/.test(value)) throw new InvalidArgumentError('It must be a number such as 0.42.');
  return Number(value);
}

export async function description(options: { desc?: string; descFile?: string }): Promise<string | undefined> {
  if (options.descFile === undefined) return options.desc?.replace(/\r\n?/g, '\n').trim();
  const { readTextInput } = await import('../system/text-input.ts');
  return (
    await readTextInput(options.descFile, 'description', LONGEST_TEXT, 'Give --desc-file a UTF-8 text file.')
  ).trim();
}
