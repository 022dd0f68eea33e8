import { InvalidArgumentError } from 'commander';
import { LONGEST_TEXT } from '../core/vocabulary.ts';

export function someText(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It may not be blank.');
  return value.trim();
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
