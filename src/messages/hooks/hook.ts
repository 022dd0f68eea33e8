import { join } from 'node:path';
import type { Place } from '../../store/locate.ts';
import { errorMessage } from '../../system/errors.ts';
import { decodeText, readIfPresent } from '../../system/files.ts';
import type { Caller } from '../caller.ts';
import { connect, type Destination } from '../connect.ts';
import type { Harness, HookEvent } from '../harness.ts';
import { channelName } from '../names.ts';
import { DIALECTS, type HookInput } from './dialects.ts';
import { digestText, inboxText } from './notices.ts';

export interface Hook extends Destination {
  event: HookEvent;
  harness: Harness;
  agent?: string;
}

/** The harness waits for a hook, so a hook does not wait long. */
const PATIENCE_MS = 2000;

/** Returns what to print for the harness, if anything. */
export async function runHook(hook: Hook, input: HookInput): Promise<object | undefined> {
  // A stop that a hook has put off once is let through, so no session is ever held in a loop.
  if (hook.event === 'stop' && !input.mayGoOn) return undefined;
  const link = await connect({ ...hook, patienceMs: PATIENCE_MS });
  const caller: Caller = { name: hook.agent ?? hook.harness, kind: 'agent', session: input.session };
  const dialect = DIALECTS[hook.harness];
  switch (hook.event) {
    case 'session-start': {
      const text = digestText(await link(caller, 'start_session', { channel: projectChannel(hook.place) }));
      return text ? dialect.context(text) : undefined;
    }
    case 'stop': {
      const news = await link(caller, 'surface', {});
      return news.count > 0 ? dialect.goOn(inboxText(news)) : undefined;
    }
    case 'session-end':
      await link(caller, 'end_session', {});
      return undefined;
  }
}

/** Not through `readSettings`, whose schema costs more than the rest of a hook. Bad settings cost only the digest. */
function projectChannel(place: () => Place): string | undefined {
  try {
    const settings = readIfPresent(join(place().root, 'constellation.json'));
    const { channel } = JSON.parse(settings ? decodeText(settings) : '{}');
    return channel === undefined ? undefined : channelName(channel);
  } catch (error) {
    console.error(`constellation hook: no digest, since constellation.json gives no channel: ${errorMessage(error)}`);
    return undefined;
  }
}
