import type { Database } from './database.ts';
import type { Visitor } from './members.ts';
import { type Message, selectMessages } from './messages.ts';
import { fillPage, pageSize } from './pages.ts';
import { IS_LIVE } from './sessions.ts';

export interface InboxItem extends Message {
  why: 'reply' | 'direct' | 'mention';
}

export interface InboxPage {
  /** Oldest first. */
  items: InboxItem[];
  unread: number;
  more: boolean;
}

export interface InboxQuery {
  after?: number;
  limit?: number;
  /** Also the replies that wait for the agent's other sessions. */
  everySession?: boolean;
}

export interface Surfaced {
  items: InboxItem[];
  count: number;
}

const MOST_SURFACED = 10;
const MOST_COUNTED = 1000;

/**
 * An SQL condition on `inbox`: the item is my agent's, and no other session holds it. A live session holds the replies
 * to its own messages, if it meets `condition`.
 */
const isMine = (condition: string): string => `inbox.member = :me AND (
  inbox.session IS NULL OR inbox.session = :session OR NOT EXISTS (
    SELECT 1 FROM sessions WHERE sessions.member = :me AND sessions.id = inbox.session AND ${IS_LIVE} AND ${condition}))`;

// A caller without a session cannot be told from another, so it holds nothing.
const HOLDS = "sessions.id != '' AND state != 'doubtful'";

export function checkInbox(db: Database, me: Visitor, { after = 0, limit, everySession }: InboxQuery): InboxPage {
  const rows = selectMessages<InboxItem>(
    db,
    `FROM inbox JOIN messages ON messages.id = message
     WHERE ${isMine(everySession ? 'FALSE' : HOLDS)} AND message > :after ORDER BY message LIMIT :size + 1`,
    { me: me.id, session: me.session, after, size: pageSize(limit) },
    'why, text',
  );
  const { page, more } = fillPage(rows, limit);
  return { items: page, unread: countUnread(db, me, everySession), more };
}

/** Counts up to a ceiling, so that a neglected inbox costs no more than a kept one. */
export function countUnread(db: Database, me: Visitor, everySession = false): number {
  const { count } = db.get(
    `SELECT count(*) AS count FROM (SELECT 1 FROM inbox WHERE ${isMine(everySession ? 'FALSE' : HOLDS)} LIMIT ${MOST_COUNTED})`,
    { me: me.id, session: me.session },
  ) as { count: number };
  return count;
}

/** Returns how many of them were unread. */
export function markRead(db: Database, me: Visitor, ids: number[]): number {
  const dismiss = 'DELETE FROM inbox WHERE member = :me AND message IN (SELECT value FROM json_each(:ids)) RETURNING 1';
  return db.write(() => db.all(dismiss, { me: me.id, ids: JSON.stringify(ids) }).length);
}

/** Takes what no stop hook has shown yet: the oldest few items, and how many there are. They stay unread. */
export function surface(db: Database, me: Visitor): Surfaced {
  const bindings = { me: me.id, session: me.session };
  // A hook cannot tell which loose session is its own, so it speaks for all of them.
  const isNew = `surfaced = 0 AND ${isMine(`${HOLDS} AND state = 'open'`)}
    AND NOT EXISTS (SELECT 1 FROM messages AS own WHERE own.id = message AND own.sender = :me AND own.session = :session)`;
  const from = 'inbox INDEXED BY unsurfaced';
  if (!db.get(`SELECT 1 FROM ${from} WHERE ${isNew} LIMIT 1`, bindings)) return { items: [], count: 0 };
  return db.write(() => {
    const items = selectMessages<InboxItem>(
      db,
      `FROM ${from} JOIN messages ON messages.id = message WHERE ${isNew} ORDER BY message LIMIT ${MOST_SURFACED}`,
      bindings,
      'why, text',
    );
    return { items, count: db.all(`UPDATE ${from} SET surfaced = 1 WHERE ${isNew} RETURNING 1`, bindings).length };
  });
}
