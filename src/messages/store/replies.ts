import { setTimeout as sleep } from 'node:timers/promises';
import { LONGEST_WAIT_SECONDS } from '../limits.ts';
import type { Database } from './database.ts';
import { countUnread, markRead } from './inbox.ts';
import type { Visitor } from './members.ts';
import { IS_VISIBLE, type Message, requireMessage, selectMessages } from './messages.ts';
import { fillPage, pageSize } from './pages.ts';

export interface Wait {
  message_id: number;
  timeout_seconds?: number;
  /** A reply that the caller has had already. */
  after?: number;
}

export type Replies = { replies: Message[]; more: boolean } | { replies: []; timed_out: true; unread: number };

/** A look is one probe of an index. A file watch would fire before the writer's commit can be seen. */
const LOOK_EVERY_MS = 15;

/** Replies that it returns count as read. */
export async function awaitReplies(db: Database, me: Visitor, wait: Wait, signal?: AbortSignal): Promise<Replies> {
  const { id } = requireMessage(db, me, wait.message_id);
  const deadline = Date.now() + Math.min(wait.timeout_seconds ?? LONGEST_WAIT_SECONDS, LONGEST_WAIT_SECONDS) * 1000;
  for (;;) {
    const { page: replies, more } = fillPage(repliesTo(db, me, id, wait.after));
    if (replies.length > 0) {
      const ids = replies.map((reply) => reply.id);
      markRead(db, me, ids);
      return { replies, more };
    }
    if (Date.now() >= deadline) return { replies: [], timed_out: true, unread: countUnread(db, me) };
    await sleep(LOOK_EVERY_MS, undefined, { signal });
  }
}

function repliesTo(db: Database, me: Visitor, id: number, after = 0): Message[] {
  return selectMessages(
    db,
    `FROM messages WHERE reply_to = :id AND id > :after AND ${IS_VISIBLE}
       AND NOT (sender = :me AND session = :session) ORDER BY id LIMIT :size + 1`,
    { id, after, me: me.id, session: me.session, size: pageSize() },
  );
}
