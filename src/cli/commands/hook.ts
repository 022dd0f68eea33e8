import { readFileSync } from 'node:fs';
import { oneOf } from '../../core/input.ts';
import { HARNESSES, HOOK_EVENTS } from '../../messages/harness.ts';
import { DIALECTS } from '../../messages/hooks/dialects.ts';
import { runHook } from '../../messages/hooks/hook.ts';
import { locate, type Place } from '../../store/locate.ts';
import { errorMessage } from '../../system/errors.ts';
import { decodeText } from '../../system/files.ts';
import type { Answer, Call } from '../call.ts';
import { tell } from '../output.ts';
import type { ServerOption } from '../talking.ts';

interface Options extends ServerOption {
  agent?: string;
  harness: string;
  board?: string;
}

/** Never fails: a harness shows a failing hook to its user, or takes it for an order. */
export async function run(call: Call<Options>): Promise<Answer> {
  try {
    return { data: await answer(call) };
  } catch (error) {
    tell(`constellation hook: ${errorMessage(error)}`);
    return {};
  }
}

async function answer({ args, options }: Call<Options>): Promise<object | undefined> {
  const event = oneOf(HOOK_EVENTS, 'a hook event', args[0]);
  const harness = oneOf(HARNESSES, 'a harness', options.harness);
  const payload = readPayload();
  if (process.env.CONSTELLATION_RUN) return undefined;
  // Cursor also runs Claude Code's hooks, and must not take what is meant for that agent.
  if (harness === 'claude' && 'cursor_version' in payload) return undefined;
  const input = DIALECTS[harness].read(payload);
  const place = (): Place => locate(input.cwd ?? process.cwd(), options.board ?? process.env.CONSTELLATION_BOARD);
  return runHook({ event, harness, agent: options.agent, server: options.server, place }, input);
}

function readPayload(): Record<string, unknown> {
  const payload = JSON.parse(decodeText(readFileSync(0)));
  if (payload?.constructor !== Object) throw new Error('stdin does not hold a JSON object.');
  return payload;
}
