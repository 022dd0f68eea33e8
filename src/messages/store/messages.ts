import { InputError } from '../../system/errors.ts';
import type { Database } from './database.ts';
import type { Member, Visitor } from './members.ts';
import { withBreaks } from './words.ts';

export type MessageKind = 'message' | 'question' | 'decision' | 'bundle';

/** As callers see it. */
export interface Message {
  id: number;
  from: string;
  /** Set where a person wrote it. */
  person?: true;
  channel?: string;
  to?: string;
  reply_to?: number;
  /** Left out for a plain message. */
  kind?: MessageKind;
  at: string;
  text: string;
}

/** As it is stored. */
export interface Envelope {
  id: number;
  sender: number;
  session: string;
  kind: MessageKind;
  channel: string | null;
  recipient: number | null;
  reply_to: number | null;
  once: string | null;
}

/** An SQL condition on `messages`: direct messages are private to their two ends. */
export const IS_VISIBLE = '(messages.recipient IS NULL OR :me IN (messages.recipient, messages.sender))';

/** Runs a query whose `rest` begins with FROM and names `messages`; `more` are further columns, or another `text`. */
export function selectMessages<More = unknown>(
  db: Database,
  rest: string,
  bindings: Parameters<Database['all']>[1],
  more = 'messages.text',
): (Message & More)[] {
  const columns = `messages.id,
    (SELECT name FROM members WHERE id = messages.sender) AS "from",
    (SELECT 1 FROM members WHERE id = messages.sender AND kind = 'person') AS person,
    messages.channel,
    (SELECT name FROM members WHERE id = messages.recipient) AS "to",
    messages.reply_to,
    nullif(messages.kind, 'message') AS kind,
    ${isoTime('messages.at')} AS at`;
  return db
    .all<Message & More>(`SELECT ${columns}, ${more} ${rest}`, bindings)
    .map((row) => withoutNulls({ ...row, person: row.person ? true : null }) as Message & More);
}

export function isoTime(column: string): string {
  return `strftime('%Y-%m-%dT%H:%M:%SZ', ${column} / 1000, 'unixepoch')`;
}

export function withoutNulls<Row extends object>(row: Row): Row {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null)) as Row;
}

/** Another's direct message is refused in the same words as one that does not exist. */
export function requireMessage(db: Database, me: Member, id: number): Envelope {
  const found = db.get<Envelope>(
    `SELECT id, sender, session, kind, channel, recipient, reply_to, once FROM messages WHERE id = :id AND ${IS_VISIBLE}`,
    { id, me: me.id },
  );
  if (found) return found;
  throw new InputError(`There is no message ${id} that you can see.`, 'Take the id from your inbox or a channel.');
}

export function insertMessage(db: Database, me: Visitor, text: string, fields: Partial<Envelope>): Envelope {
  const envelope = { kind: 'message', channel: null, recipient: null, reply_to: null, once: null, ...fields };
  const bindings = { ...envelope, sender: me.id, session: me.session };
  const { id } = db.get(
    `INSERT INTO messages (at, sender, session, kind, channel, recipient, reply_to, once, text, with_breaks)
     VALUES (:at, :sender, :session, :kind, :channel, :recipient, :reply_to, :once, :text, nullif(:withBreaks, :text))
     RETURNING id`,
    { ...bindings, at: Date.now(), text, withBreaks: withBreaks(text) },
  ) as { id: number };
  return { ...bindings, id } as Envelope;
}
