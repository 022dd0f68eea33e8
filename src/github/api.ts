import type * as z from 'zod';
import { gh, parseAnswer, type Target } from './gh.ts';

/** Calls the REST API at a path below the repository's own. */
export function rest(target: Target, path: string, flags: string[] = [], stdin?: string): Promise<string> {
  const [host, owner, name] = target.repository.split('/');
  return gh(target, ['api', `repos/${owner}/${name}/${path}`, `--hostname=${host}`, ...flags], stdin);
}

/** The entries of every page of a REST answer. `entries` is the jq path to them. */
export async function restList<Entry>(
  target: Target,
  path: string,
  entries: string,
  schema: z.ZodType<Entry>,
): Promise<Entry[]> {
  return parseLines(schema, await rest(target, `${path}?per_page=100`, everyPage(entries)));
}

/** Every page of a query that takes `$owner`, `$name`, `$number` and `$endCursor`, and asks for one pull request. */
export async function pullRequestPages<Page>(
  target: Target,
  number: number,
  query: string,
  schema: z.ZodType<Page>,
): Promise<Page[]> {
  const [host, owner, name] = target.repository.split('/');
  const fields = ['-f', `query=${query}`, '-f', `owner=${owner}`, '-f', `name=${name}`, '-F', `number=${number}`];
  const args = ['api', 'graphql', `--hostname=${host}`, ...fields, ...everyPage('.data.repository.pullRequest')];
  return parseLines(schema, await gh(target, args));
}

/** A line of JSON for each value, since an older gh has no other way to keep pages apart. */
function everyPage(values: string): string[] {
  return ['--paginate', `--jq=${values} | @json`];
}

function parseLines<Value>(schema: z.ZodType<Value>, answer: string): Value[] {
  return answer.split('\n').flatMap((line) => (line ? [parseAnswer(schema, line)] : []));
}
