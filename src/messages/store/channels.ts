import { some } from '../../core/phrases.ts';
import { InputError } from '../../system/errors.ts';
import { nearest } from '../../system/nearest.ts';
import { PAGE } from '../limits.ts';
import { channelName } from '../names.ts';
import type { Database } from './database.ts';
import type { Member } from './members.ts';
import { isoTime, type Message, selectMessages } from './messages.ts';
import { fillPage, pageSize } from './pages.ts';

export interface Channel {
  name: string;
  messages: number;
  /** The id of its newest message, and when that came. */
  latest: number;
  at: string;
  joined: boolean;
}

export interface ChannelQuery {
  channel: string;
  after?: number;
  before?: number;
  limit?: number;
}

export interface ChannelPage {
  channel: string;
  /** Oldest first. */
  messages: Message[];
  /** There are more in the direction of reading: newer ones with `after`, older ones without. */
  more: boolean;
}

/** By name; `after` is the last name of the page before. */
export function listChannels(db: Database, me?: Member, after = ''): { channels: Channel[]; more: boolean } {
  const rows = db.all<Channel>(
    `SELECT name, channels.messages, latest, ${isoTime('at')} AS at,
       EXISTS (SELECT 1 FROM joined WHERE member = :me AND joined.channel = name) AS joined
     FROM channels JOIN messages ON id = latest WHERE name > :after ORDER BY name LIMIT ${PAGE.most + 1}`,
    { me: me?.id, after },
  );
  const { page, more } = fillPage(rows, PAGE.most);
  return { channels: page.map((row) => ({ ...row, joined: Boolean(row.joined) })), more };
}

/** The messages that follow `after`; without it the newest ones, or the newest before `before`. */
export function readChannel(db: Database, { channel: given, after, before, limit }: ChannelQuery): ChannelPage {
  const channel = requireChannel(db, given);
  const backwards = after === undefined;
  const rows = selectMessages(
    db,
    `FROM messages WHERE channel = :channel AND id > :after AND id < :before
     ORDER BY id ${backwards ? 'DESC' : 'ASC'} LIMIT :size + 1`,
    { channel, after: after ?? 0, before: before ?? Number.MAX_SAFE_INTEGER, size: pageSize(limit) },
  );
  const { page, more } = fillPage(rows, limit);
  return { channel, messages: backwards ? page.reverse() : page, more };
}

/** Posting makes the channel, and joins it. */
export function notePost(db: Database, me: Member, channel: string, message: number): void {
  db.run(
    'INSERT INTO channels VALUES (:channel, 1, :message) ON CONFLICT DO UPDATE SET messages = messages + 1, latest = :message',
    { channel, message },
  );
  db.run('INSERT OR IGNORE INTO joined VALUES (:me, :channel)', { me: me.id, channel });
}

function requireChannel(db: Database, given: string): string {
  const channel = channelName(given);
  if (db.get('SELECT 1 FROM channels WHERE name = :channel', { channel })) return channel;
  const known = listChannels(db).channels.map(({ name }) => name);
  throw new InputError(
    `There is no channel "${channel}".`,
    known.length > 0 ? `Channels: ${some(nearest(channel, known, known.length), 8)}.` : 'The first message makes it.',
  );
}
