import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isInitializeRequest } from '@modelcontextprotocol/server';
import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { Caller } from '../caller.ts';
import type { Link } from '../operations.ts';
import { HEARTBEAT_MS } from '../store/sessions.ts';

// The store keeps the sessions of direct MCP clients, under their token's agent, so they outlive a restart of the server.

export const SESSION_HEADER = 'mcp-session-id';

/** A client sends the id from its handshake with every later request. */
export async function issuingSession(request: Request, answer: () => Promise<Response>): Promise<Response> {
  const body = await request
    .clone()
    .json()
    .catch(() => null);
  const response = await answer();
  if (isInitializeRequest(body)) response.headers.set(SESSION_HEADER, randomUUID());
  return response;
}

/** Few clients say goodbye, but most hold an event stream open for as long as they run. */
export function followSession(context: Context, link: Link, caller: Caller, isAllowed: () => boolean): Response {
  return streamSSE(context, async (stream) => {
    const closing = new AbortController();
    stream.onAbort(() => closing.abort());
    while (!stream.aborted && isAllowed()) {
      await link(caller, 'heartbeat', {});
      await stream.write(':\n\n');
      await sleep(HEARTBEAT_MS, undefined, { signal: closing.signal }).catch(() => {});
    }
    await link(caller, 'leave', {});
  });
}
