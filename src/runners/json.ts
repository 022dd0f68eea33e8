import type * as z from 'zod';

/** The lines that hold JSON of this shape. A CLI prints other events too, and its first line may be cut. */
export function jsonLines<Shape>(text: string, schema: z.ZodType<Shape>): Shape[] {
  return text.split('\n').flatMap((line) => (line.startsWith('{') ? (parseJson(line, schema) ?? []) : []));
}

export function parseJson<Shape>(text: string, schema: z.ZodType<Shape>): Shape | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
