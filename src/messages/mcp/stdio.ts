import { randomUUID } from 'node:crypto';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { errorMessage } from '../../system/errors.ts';
import type { Caller } from '../caller.ts';
import { connectOnDemand, type Destination } from '../connect.ts';
import { harnessOf } from '../harness.ts';
import { HEARTBEAT_MS } from '../store/sessions.ts';
import { GreetingTransport } from './greeting.ts';
import { type Backend, type Client, mcpServer } from './server.ts';

/** For news of the session, which must hold up neither the harness's start nor its end. */
const BRIEFLY_MS = 1500;

/** Serves one harness until it closes stdin or ends us. A workspace out of reach fails the calls, not the start. */
export async function serveHarness(destination: Destination, agent?: string): Promise<void> {
  const link = connectOnDemand(destination);
  const ownSession = randomUUID();
  const sessions = new Map<string | undefined, Caller>();
  const report = (caller: Caller, operation: 'heartbeat' | 'leave'): Promise<void> =>
    link(caller, operation, {}, AbortSignal.timeout(BRIEFLY_MS)).catch((error) => console.error(errorMessage(error)));
  const reportAll = (operation: 'heartbeat' | 'leave'): Promise<unknown> =>
    Promise.all([...sessions.values()].map((caller) => report(caller, operation)));
  const remember = (caller: Caller): Caller => {
    sessions.set(caller.session, caller);
    return caller;
  };

  // Others can write to an agent from the moment its name is known.
  if (agent) await report(remember({ name: agent, kind: 'agent', session: ownSession, loose: true }), 'heartbeat');
  const backend: Backend = {
    link,
    identify: (client) => remember(identify(client, ownSession, agent)),
    attach: async (paths, task) => (await import('../attachments.ts')).attach(destination.place(), paths, task),
  };
  const transport = new GreetingTransport((name) => report(backend.identify({ name }), 'heartbeat'));
  const server = serveStdio(() => mcpServer(backend), { transport });
  const heartbeat = setInterval(() => reportAll('heartbeat'), HEARTBEAT_MS).unref();
  await new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.once('SIGTERM', resolve).once('SIGINT', resolve).once('SIGHUP', resolve);
  });
  clearInterval(heartbeat);
  await server.close();
  await reportAll('leave');
}

function identify(client: Client, ownSession: string, agent?: string): Caller {
  const harness = harnessOf(client.name);
  // Another harness that was started from inside Claude Code inherits its variable.
  const inherited = (harness ?? 'claude') === 'claude' ? process.env.CLAUDE_CODE_SESSION_ID : undefined;
  const session = client.session || inherited;
  return { name: agent ?? harness ?? 'agent', kind: 'agent', session: session || ownSession, loose: !session };
}
