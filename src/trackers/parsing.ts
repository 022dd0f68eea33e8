import type * as z from 'zod';
import { clip } from '../core/phrases.ts';
import { oneLine } from '../render/escape.ts';
import { errorMessage, InputError } from '../system/errors.ts';
import { MOST_LEVELS } from './limits.ts';

export const REPAIR_HINT = 'Nothing was imported. Correct it, or export it again, and repeat the command.';

export function broken(place: string, cause: string): InputError {
  return new InputError(`${place}: ${clip(oneLine(cause), 300)}.`, REPAIR_HINT);
}

export function parseShape<Shape extends z.ZodType>(shape: Shape, data: unknown, place: string): z.output<Shape> {
  const result = shape.safeParse(data);
  if (result.success) return result.data;
  const [{ path = [], message = '' } = {}] = result.error.issues;
  throw broken(place, path.length > 0 ? `${path.join('.')}: ${message}` : message);
}

/** `firstLine` is the line of the file on which the text begins. */
export function parseJson(text: string, file: string, firstLine = 1): unknown {
  if (isTooDeep(text)) throw broken(file, `it nests deeper than ${MOST_LEVELS} levels`);
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = errorMessage(error);
    const line = firstLine + text.slice(0, faultPosition(text, message)).split('\n').length - 1;
    throw broken(
      `${file}, line ${line}`,
      `not valid JSON (${message.replace(/ in JSON at position.*|, (\.{3})?".*/s, '')})`,
    );
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isTooDeep(json: string): boolean {
  let [depth, isInString] = [0, false];
  for (let index = 0; index < json.length && depth <= MOST_LEVELS; index++) {
    const character = json[index];
    if (character === '\\') index++;
    else if (character === '"') isInString = !isInString;
    else if (isInString) continue;
    else if (character === '[' || character === '{') depth++;
    else if (character === ']' || character === '}') depth--;
  }
  return depth > MOST_LEVELS;
}

/** V8 gives a position, or quotes ten characters to either side of the fault, or has reached the end. */
function faultPosition(text: string, message: string): number {
  const position = /at position (\d+)(?: \(line.*\))?$/.exec(message)?.[1];
  if (position) return Number(position);
  const [, token = '', cut, quote] =
    /^Unexpected token '(.+?)', (\.{3})?"(.*)"(?:\.{3})? is not valid JSON$/s.exec(message) ?? [];
  if (quote === undefined) return text.trimEnd().length;
  return text.indexOf(quote) + (cut ? 10 : quote.indexOf(token));
}
