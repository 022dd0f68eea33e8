import { serveHarness } from '../../messages/mcp/stdio.ts';
import { plainName } from '../../messages/names.ts';
import type { Answer, Call } from '../call.ts';
import { destinationOf, type ServerOption } from '../talking.ts';

export async function run(call: Call<ServerOption & { agent?: string }>): Promise<Answer> {
  const { agent } = call.options;
  await serveHarness(destinationOf(call), agent === undefined ? undefined : plainName(agent));
  return {};
}
