import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { errorCode, errorMessage, InputError } from './errors.ts';

export interface Guard<Caller> {
  /** Names by which the server may be reached, besides `localhost` and any IP address. */
  hosts?: string[];
  /** Who is calling; null refuses the request. */
  identify(request: Context): Caller | null;
  /** What someone without a good token should do. */
  hint: string;
}

export interface Listening {
  server: Server;
  /** Without a slash at the end. */
  url: string;
}

/** Lets a request through only with a known Host, no foreign Origin and a good token, and sets `caller`. */
export function guard<Caller>({
  hosts = [],
  identify,
  hint,
}: Guard<Caller>): MiddlewareHandler<{ Variables: { caller: Caller } }> {
  const names = ['localhost', ...hosts].map((name) => name.toLowerCase());
  return async (context, next) => {
    const { hostname, host } = new URL(context.req.url);
    // Another site can point a name of its own at this machine, but not an address.
    if (!names.includes(hostname) && !isIP(hostname.replace(/^\[|\]$/g, ''))) {
      const error = `This server does not answer to the name ${hostname}.`;
      return context.json({ error, hint: 'Use the URL that it printed when it started.' }, 403);
    }
    const origin = context.req.header('origin');
    if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
      return context.json({ error: 'Requests from other sites are refused.', hint }, 403);
    }
    const caller = identify(context);
    if (caller === null) return context.json({ error: 'The token is missing, wrong or revoked.', hint }, 401);
    context.set('caller', caller);
    return next();
  };
}

/** Port 0 takes a free one. */
export async function listen(
  app: { fetch(request: Request): Response | Promise<Response> },
  port: number,
  host = '127.0.0.1',
): Promise<Listening> {
  const server = createServer(getRequestListener(app.fetch));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if (errorCode(error) === 'EADDRINUSE') {
      throw new InputError(`Port ${port} is taken.`, 'Choose another with --port; 0 takes a free one.');
    }
    throw new InputError(`Cannot listen on ${host}, port ${port}: ${errorMessage(error)}`, 'Check --host and --port.');
  }
  const bound = (server.address() as AddressInfo).port;
  return { server, url: `http://${isIP(host) === 6 ? `[${host}]` : host}:${bound}` };
}

export function newToken(): string {
  return randomBytes(24).toString('base64url');
}

/** From `Authorization: Bearer TOKEN`. */
export function bearerToken(request: Context): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.req.header('authorization') ?? '')?.[1];
}

/** What is kept in place of a token. */
export function tokenHash(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

/** Takes the same time however much of the token is right. */
export function matchesToken(given: string | undefined, hash: string): boolean {
  return given !== undefined && timingSafeEqual(Buffer.from(tokenHash(given)), Buffer.from(hash));
}
