import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { mapTexts } from '../secrets/texts.ts';
import type { Place } from '../store/locate.ts';
import { Blocked, errorMessage, InputError, KnownError } from '../system/errors.ts';
import type { Destination } from './connect.ts';
import { LONGEST_WAIT_SECONDS } from './limits.ts';
import type { Link, Operation } from './operations.ts';
import { redactorFor } from './redaction.ts';

const CARRY_TEXT: Operation[] = ['send_message', 'share_context', 'update_agent', 'update_session'];
const PATIENCE_MS = (LONGEST_WAIT_SECONDS + 5) * 1000;

/** Calls `serve` with plain JSON, so that a hook needs no MCP client. */
export function remoteLink(server: string, { place, patienceMs = PATIENCE_MS }: Destination): Link {
  const url = callUrl(server);
  const token = process.env.CONSTELLATION_TOKEN?.trim();
  if (!token) {
    throw new InputError(
      `${url.origin} needs a token, and CONSTELLATION_TOKEN is not set.`,
      'Get one with `constellation token issue NAME` where the server runs.',
    );
  }
  return async ({ kind, session, loose }, operation, given, signal): Promise<never> => {
    // Only this machine knows the values in its own `copy` files.
    const input = CARRY_TEXT.includes(operation) ? await mapTexts(given, await redactorFor(ifAny(place))) : given;
    const body = JSON.stringify({ kind, session, loose, operation, input });
    const { status, answer } = await send(url, token, body, patienceMs, signal);
    if (status === 200) return answer.result as never;
    throw new (status === 400 ? InputError : Blocked)(String(answer.error), String(answer.hint));
  };
}

/** Takes the URL that `serve` prints, with or without its /mcp. */
function callUrl(server: string): URL {
  const url = URL.canParse(server) ? new URL(server) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(`"${server}" is not a server's URL.`, 'Use the one that `constellation serve` printed.');
  }
  return new URL(`${url.origin}${url.pathname.replace(/(\/mcp)?\/*$/, '')}/call`);
}

/** Not with fetch, which takes longer to load than a whole hook may. */
async function send(
  url: URL,
  token: string,
  body: string,
  timeout: number,
  signal?: AbortSignal,
): Promise<{ status?: number; answer: Record<string, unknown> }> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  try {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    // A connection of its own, since the server may close an idle one just as it is used again.
    const outgoing = request(url, { method: 'POST', headers, timeout, signal, agent: false });
    outgoing.on('timeout', () => outgoing.destroy(new Error(`it was silent for ${timeout / 1000} s`))).end(body);
    const [response] = (await once(outgoing, 'response')) as [IncomingMessage];
    return { status: response.statusCode, answer: JSON.parse(await text(response)) };
  } catch (error) {
    const cause = error instanceof SyntaxError ? 'what it sent is not JSON' : errorMessage(error);
    throw new Blocked(`No answer from ${url.origin}: ${cause}.`, 'Check the URL, and that `constellation serve` runs.');
  }
}

function ifAny(place: () => Place): Place | undefined {
  try {
    return place();
  } catch (error) {
    if (error instanceof KnownError) return undefined;
    throw error;
  }
}
