import type { Caller } from './caller.ts';
import { type Bundle, fetchBundle, shareBundle } from './store/bundles.ts';
import { type ChannelQuery, listChannels, readChannel } from './store/channels.ts';
import { digest } from './store/digest.ts';
import { checkInbox, type InboxQuery, markRead, surface } from './store/inbox.ts';
import { admit, requireMember, type Visitor } from './store/members.ts';
import { type Posting, post } from './store/posting.ts';
import { awaitReplies, type Wait } from './store/replies.ts';
import { type Activity, listAgents, type Profile, updateAgent, updateSession } from './store/roster.ts';
import { type Search, search } from './store/search.ts';
import { endSession, keepSession, leaveSession, openSession, touchSession } from './store/sessions.ts';
import type { Workspace } from './store/workspace.ts';

interface Visit extends Workspace {
  me: Visitor;
  loose?: boolean;
  signal?: AbortSignal;
}

/** What each tool does. */
const TOOLS = {
  check_inbox: ({ db, me }: Visit, query: InboxQuery) => checkInbox(db, me, query),
  mark_read: ({ db, me }: Visit, { ids }: { ids: number[] }) => ({ marked: markRead(db, me, ids) }),
  list_channels: ({ db, me }: Visit, { after }: { after?: string }) => listChannels(db, me, after),
  read_channel: ({ db }: Visit, query: ChannelQuery) => readChannel(db, query),
  send_message: (visit: Visit, posting: Posting) => post(visit, visit.me, posting),
  await_replies: ({ db, me, signal }: Visit, wait: Wait) => awaitReplies(db, me, wait, signal),
  list_agents: ({ db, me }: Visit, { after }: { after?: string }) => listAgents(db, me, after),
  share_context: (visit: Visit, bundle: Bundle) => shareBundle(visit, visit.me, bundle),
  fetch_context: ({ db }: Visit, { id, page }: { id: number; page?: number }) => fetchBundle(db, id, page),
  search_workspace: ({ db, me }: Visit, query: Search) => search(db, me, query),
  update_agent: (visit: Visit, profile: Profile) => updateAgent(visit, visit.me, profile),
  update_session: (visit: Visit, activity: Activity) => updateSession(visit, visit.me, activity),
};

/** With what the terminal, the hooks and the MCP server itself need. */
const OPERATIONS = {
  ...TOOLS,
  read_inbox: ({ db, me }: Visit, { name, ...query }: InboxQuery & { name?: string }) =>
    checkInbox(db, { ...me, ...(name && requireMember(db, name)) }, { ...query, everySession: true }),
  start_session: ({ db, me }: Visit, { channel }: { channel?: string }) => {
    openSession(db, me);
    return digest(db, me, channel);
  },
  surface: ({ db, me, loose }: Visit, _: object) => {
    keepSession(db, me, loose);
    return surface(db, me);
  },
  end_session: ({ db, me }: Visit, _: object) => endSession(db, me),
  heartbeat: ({ db, me, loose }: Visit, _: object) => keepSession(db, me, loose),
  leave: ({ db, me }: Visit, _: object) => leaveSession(db, me),
};

export type ToolName = keyof typeof TOOLS;
export type Operation = keyof typeof OPERATIONS;
export type Input<Name extends Operation> = Parameters<(typeof OPERATIONS)[Name]>[1];
export type Output<Name extends Operation> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>;

/** A way to a workspace, on this machine or behind a server. */
export type Link = <Name extends Operation>(
  caller: Caller,
  operation: Name,
  input: Input<Name>,
  signal?: AbortSignal,
) => Promise<Output<Name>>;

export function linkTo(workspace: Workspace): Link {
  return async (caller, operation, input, signal): Promise<never> => {
    const { loose } = caller;
    const me = admit(workspace.db, caller);
    if (operation in TOOLS && me.kind === 'agent') touchSession(workspace.db, me, loose);
    return OPERATIONS[operation]({ ...workspace, me, loose, signal }, input as never) as never;
  };
}
