/** OpenCode has plugins in place of hooks. This one speaks to `constellation hook` as Claude Code would. */
export function renderPlugin(start: string[], flags: string[]): string {
  return `import { execFile } from 'node:child_process';

const [PROGRAM, ...ARGS] = ${JSON.stringify(start)};
const FLAGS = ${JSON.stringify(flags)};

export const Constellation = async ({ client, directory }) => {
  const sessions = new Map();

  // A hook that fails says nothing, and never breaks the session.
  const hook = (event, session_id, more) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 10_000 };
      const child = execFile(PROGRAM, [...ARGS, 'hook', event, ...FLAGS], options, (_, stdout) => resolve(stdout));
      child.stdin.on('error', () => {});
      child.stdin.end(JSON.stringify({ session_id, cwd: directory, ...more }));
    })
      .then(JSON.parse)
      .catch(() => ({}));

  const start = async (id) => {
    const { data } = await client.session.get({ path: { id } }).catch(() => ({}));
    // A sub-agent's session is part of its parent's.
    if (data?.parentID) return void sessions.set(id, { isChild: true });
    return (await hook('session-start', id)).hookSpecificOutput?.additionalContext;
  };

  const stop = async (id, session) => {
    const { reason } = await hook('stop', id, { stop_hook_active: session.wasContinued ?? false });
    session.wasContinued = Boolean(reason);
    if (!reason) return;
    const body = { ...session.turn, parts: [{ type: 'text', text: reason }] };
    await client.session.promptAsync({ path: { id }, body }).catch(() => {});
  };

  const end = async (id) => {
    const session = sessions.get(id);
    sessions.delete(id);
    if (session && !session.isChild) await hook('session-end', id);
  };

  return {
    'chat.message': async ({ sessionID }, { message: { agent, model } }) => {
      if (!sessions.has(sessionID)) sessions.set(sessionID, { digest: start(sessionID) });
      sessions.get(sessionID).turn = { agent, model };
    },
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      const digest = await sessions.get(sessionID)?.digest;
      if (digest) system.push(digest);
    },
    event: async ({ event: { type, properties } }) => {
      const session = sessions.get(properties?.sessionID);
      if (type === 'session.deleted') await end(properties.info.id);
      if (!session?.turn || session.isChild) return;
      // A turn that failed, or that the user broke off, is not taken up again.
      if (type === 'session.error') session.turn = undefined;
      if (type === 'session.idle') await stop(properties.sessionID, session);
    },
    dispose: () => Promise.all([...sessions.keys()].map(end)),
  };
};
`;
}
