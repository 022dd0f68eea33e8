import { fstatSync, statSync } from 'node:fs';
import { styleText } from 'node:util';
import type { Tone } from './blocks.ts';

export interface Screen {
  /** Infinite where nothing is wrapped or cut. */
  columns: number;
  colour: boolean;
}

export const PLAIN: Screen = { columns: Number.POSITIVE_INFINITY, colour: false };

const STYLES: Record<Exclude<Tone, 'plain'>, Parameters<typeof styleText>[0]> = {
  heading: 'bold',
  quiet: 'dim',
  good: 'green',
  bad: 'red',
  attention: 'yellow',
  active: 'blue',
  command: 'cyan',
};

/** Where stdout goes. `COLUMNS` gives a pipe a width too. */
export function currentScreen(): Screen {
  const terminal = isTerminal();
  const widths = [terminal ? process.stdout.columns : 0, Number(process.env.COLUMNS), terminal ? 80 : 0];
  return {
    columns: widths.find((width) => width > 0) ?? PLAIN.columns,
    colour: terminal && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
  };
}

export function paint(tone: Tone, text: string, { colour }: Screen): string {
  return colour && tone !== 'plain' && text ? styleText(STYLES[tone], text, { validateStream: false }) : text;
}

/** Asks `process.stdout` last, since setting that up costs a quick command a tenth of its time. */
export function isTerminal(): boolean {
  const output = fstatSync(1);
  if (!output.isCharacterDevice()) return false;
  return output.rdev !== statSync('/dev/null', { throwIfNoEntry: false })?.rdev && process.stdout.isTTY === true;
}
