import { channelName } from '../names.ts';
import type { Database } from './database.ts';
import { countUnread } from './inbox.ts';
import type { Visitor } from './members.ts';
import { type Message, selectMessages } from './messages.ts';

/** What a session is told as it starts. */
export interface Digest {
  you: string;
  unread: number;
  channel?: string;
  /** The channel's latest messages, after the latest decisions that came before them. */
  messages: Message[];
}

const MOST_MESSAGES = 15;
const MOST_DECISIONS = 5;

export function digest(db: Database, me: Visitor, given?: string): Digest {
  const channel = given && channelName(given);
  const newest = (condition: string, most: number, before?: number): Message[] =>
    selectMessages(db, `FROM messages WHERE channel = :channel AND ${condition} ORDER BY id DESC LIMIT ${most}`, {
      channel,
      before,
    }).reverse();
  const latest = newest('TRUE', MOST_MESSAGES);
  const decisions = newest("kind = 'decision' AND id < :before", MOST_DECISIONS, latest[0]?.id ?? 0);
  return { you: me.name, unread: countUnread(db, me), channel, messages: [...decisions, ...latest] };
}
