import { createMcpHandler, type McpServer } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { Blocked, errorHint, errorMessage, InputError } from '../../system/errors.ts';
import { bearerToken, guard } from '../../system/http-guard.ts';
import { mcpServer } from '../mcp/server.ts';
import { type Link, linkTo } from '../operations.ts';
import { answerCall, requireKind } from './calls.ts';
import type { Hub } from './hub.ts';
import { type Usage, withQuota } from './quota.ts';
import { followSession, issuingSession, SESSION_HEADER } from './sessions.ts';
import { findGrant, type Grant } from './tokens.ts';

type App = Hono<{ Variables: { caller: Grant } }>;

const LARGEST_REQUEST_MB = 2;

/** MCP's HTTP transport at /mcp, and plain JSON for our own commands at /call. Neither reaches the board or a file. */
export function messageApp(hub: Hub, hosts: string[]): App {
  const app: App = new Hono();
  const usages = new Map<string, Usage>();
  const linkFor = async ({ id, workspace }: Grant): Promise<Link> => {
    const usage = usages.get(id) ?? { openCalls: 0, characters: 0, minute: 0 };
    usages.set(id, usage);
    return withQuota(linkTo(await hub.open(workspace)), usage);
  };
  const mcp = createMcpHandler(async ({ authInfo, requestInfo }) => {
    const grant = authInfo?.extra?.grant as Grant;
    return toolsFor(grant, await linkFor(grant), requestInfo?.headers.get(SESSION_HEADER) ?? undefined);
  });
  app.use(
    guard({
      hosts,
      identify: (request) => findGrant(hub.folder, bearerToken(request)),
      hint: 'Send one from `constellation token issue` as a Bearer token; our own commands read CONSTELLATION_TOKEN.',
    }),
    bodyLimit({
      maxSize: LARGEST_REQUEST_MB * 2 ** 20,
      onError: () => {
        throw new InputError(`The request is over the limit of ${LARGEST_REQUEST_MB} MB.`, 'Send less.');
      },
    }),
  );
  app.all('/mcp', async (context) => {
    const { raw: request } = context.req;
    const grant = context.get('caller');
    requireKind(grant, 'agent');
    const caller = { ...grant, session: context.req.header(SESSION_HEADER), loose: true };
    if (caller.session && request.method === 'GET') {
      const isAllowed = (): boolean => findGrant(hub.folder, bearerToken(context)) !== null;
      return followSession(context, await linkFor(grant), caller, isAllowed);
    }
    if (caller.session && request.method === 'DELETE') {
      await (await linkFor(grant))(caller, 'leave', {});
      return context.body(null, 204);
    }
    const authInfo = { token: '', clientId: grant.name, scopes: [], extra: { grant } };
    return issuingSession(request, () => mcp.fetch(request, { authInfo }));
  });
  app.post('/call', async (context) => {
    const { req } = context;
    const grant = context.get('caller');
    const body = await req.json().catch(() => null);
    return context.json({ result: await answerCall(await linkFor(grant), grant, body ?? {}, req.raw.signal) });
  });
  app.notFound((context) => context.json({ error: 'There is nothing at this path.', hint: 'MCP is at /mcp.' }, 404));
  app.onError((error, context) => {
    const status = error instanceof InputError ? 400 : error instanceof Blocked ? 403 : 500;
    return context.json({ error: errorMessage(error), hint: errorHint(error) }, status);
  });
  return app;
}

function toolsFor(grant: Grant, link: Link, issued?: string): McpServer {
  return mcpServer({
    link,
    identify: ({ session }) => ({ ...grant, session: session ?? issued, loose: !session && Boolean(issued) }),
    attach: () => {
      throw new InputError(
        'This server reads no files or tasks, since yours are on another machine.',
        'Connect through `constellation mcp --server URL`, which reads them where you work, or put the text in the summary.',
      );
    },
  });
}
