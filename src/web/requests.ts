import type { Context } from 'hono';
import * as z from 'zod';
import { InputError } from '../system/errors.ts';

const CORRECT_IT = 'Correct it and try again.';

export async function bodyOf<Shape extends z.ZodType>(request: Context, shape: Shape): Promise<z.output<Shape>> {
  const body = await request.req.json().catch(() => {
    throw new InputError('The request is not JSON.', CORRECT_IT);
  });
  return checked(shape, body);
}

export function queryOf<Shape extends z.ZodType>(request: Context, shape: Shape): z.output<Shape> {
  return checked(shape, request.req.query());
}

function checked<Shape extends z.ZodType>(shape: Shape, value: unknown): z.output<Shape> {
  const { data, error } = z.safeParse(shape, value);
  const issue = error?.issues[0];
  if (issue) throw new InputError(`${issue.path.join('.') || 'The request'}: ${issue.message}.`, CORRECT_IT);
  return data as z.output<Shape>;
}
