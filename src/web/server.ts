import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { getMimeType } from 'hono/utils/mime';
import { printable } from '../render/escape.ts';
import type { Place } from '../store/locate.ts';
import { Blocked, errorHint, errorMessage, InputError } from '../system/errors.ts';
import { bearerToken, guard, listen, matchesToken, newToken, tokenHash } from '../system/http-guard.ts';
import { loadAssets } from './assets.ts';
import { cachedTasks } from './board-cache.ts';
import { channelRoutes } from './channel-routes.ts';
import { changeEvents } from './events.ts';
import { taskRoutes } from './task-routes.ts';

export interface Refusal {
  error: string;
  hint: string;
}

const USE_THE_URL = 'Open the URL that `constellation ui` printed. Each start has a new one.';
const LARGEST_REQUEST = 2 ** 20;
const OWN = ["'self'"];
const NONE = ["'none'"];
const POLICY = {
  defaultSrc: NONE,
  scriptSrc: OWN,
  styleSrc: OWN,
  imgSrc: OWN,
  connectSrc: OWN,
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
};

/** Serves the page and its API until the process ends, and returns the URL that opens it. */
export async function serveBoard(
  place: Place,
  port: number,
  host: string,
  tell: (message: string) => void,
): Promise<string> {
  const tasks = cachedTasks(place);
  // A board that is missing or corrupt refuses this command as it does the others.
  await tasks();
  const token = newToken();
  const hash = tokenHash(token);
  const assets = await loadAssets();
  // No cookie, which a browser would also send to every other port of this machine.
  const hasToken = (c: Context): boolean => matchesToken(bearerToken(c) ?? c.req.query('token'), hash);
  const isOwnFile = ({ req: { path } }: Context): boolean => path === '/' || assets.has(path.slice(1));
  const app = new Hono()
    .use(secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false }), async (c, next) => {
      c.header('Cache-Control', 'no-store');
      await next();
    })
    // The page's own files hold nothing of the board, and someone without the token needs them to be told so.
    .use(guard({ hosts: [host], identify: (c) => isOwnFile(c) || hasToken(c) || null, hint: USE_THE_URL }))
    .use(bodyLimit({ maxSize: LARGEST_REQUEST, onError: tooLarge }))
    .route('/api', taskRoutes(place, tasks, tell))
    .route('/api', channelRoutes(place))
    .get('/api/events', changeEvents(place))
    .get('/', (c) => c.html(assets.get('index.html') ?? '', hasToken(c) ? 200 : 401))
    .notFound((c) => c.json<Refusal, 404>({ error: 'There is no such address.', hint: 'Start from the board.' }, 404))
    .onError(refuse);
  for (const [name, content] of assets)
    app.get(`/${name}`, (c) => c.body(content, 200, { 'Content-Type': `${getMimeType(name)}` }));
  return `${(await listen(app, port, host)).url}/?token=${token}`;
}

function refuse(error: Error, c: Context): Response {
  const status = error instanceof InputError ? 400 : error instanceof Blocked ? 409 : 500;
  return c.json({ error: printable(errorMessage(error)), hint: errorHint(error) } satisfies Refusal, status);
}

function tooLarge(c: Context): Response {
  // The rest of the body stays unread, so the connection cannot serve again.
  c.header('Connection', 'close');
  return c.json({ error: 'The request is larger than 1 MB.', hint: 'Shorten the text.' } satisfies Refusal, 413);
}
