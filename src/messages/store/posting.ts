import { InputError } from '../../system/errors.ts';
import { characters, requireWithin } from '../limits.ts';
import { channelName, mentionsIn } from '../names.ts';
import { requireNoSecret } from '../redaction.ts';
import { notePost } from './channels.ts';
import type { Database } from './database.ts';
import { applyLoopCap } from './loop-cap.ts';
import { findMember, type Member, memberById, requireMember, type Visitor } from './members.ts';
import { type Envelope, insertMessage, requireMessage } from './messages.ts';
import type { Workspace } from './workspace.ts';

export interface Posting {
  channel?: string;
  to?: string;
  text: string;
  reply_to?: number;
  /** Marks it as a question that someone is waiting on. */
  await_reply?: boolean;
  decision?: boolean;
  /** A second message with this key is not stored. */
  once?: string;
}

export interface Receipt {
  id: number;
  /** Whose inbox it reached. */
  notified: string[];
  /** Mentioned, but not here yet. */
  unknown?: string[];
  redacted?: true;
}

interface Delivery {
  member: Member;
  why: 'reply' | 'direct' | 'mention';
  session?: string;
}

/** The one way in for a message, so that none escapes the limits, redaction or the loop cap. */
export async function post({ db, redactor }: Workspace, me: Visitor, posting: Posting): Promise<Receipt> {
  requireWithin(
    'message',
    characters(posting.text),
    'Say it in brief, and put the long part in a bundle with share_context.',
  );
  const redact = await redactor();
  const text = (await redact(posting.text)).trim();
  if (text === '') throw new InputError('The message is empty.', 'Give it some text.');
  if (posting.channel) await requireNoSecret(redact, posting.channel);
  const receipt = db.write(() => store(db, me, { ...posting, text }));
  return text.includes('[redacted]') ? { ...receipt, redacted: true } : receipt;
}

function store(db: Database, me: Visitor, posting: Posting): Receipt {
  const earlier =
    posting.once && db.get<Envelope>('SELECT id FROM messages WHERE once = :once', { once: posting.once });
  if (earlier) return { id: earlier.id, notified: [] };
  const parent = posting.reply_to === undefined ? undefined : requireMessage(db, me, posting.reply_to);
  const message = insertMessage(db, me, posting.text, {
    ...destination(db, me, posting, parent),
    kind: posting.decision ? 'decision' : posting.await_reply ? 'question' : 'message',
    reply_to: parent?.id,
    once: posting.once,
  });
  if (message.channel) notePost(db, me, message.channel, message.id);
  // A mention must not show a direct message to a third, and the board only quotes other people's text.
  const mentions = message.channel && !posting.once ? mentionsIn(posting.text) : [];
  const deliveries = deliveriesOf(db, message, parent, mentions);
  const addressed = deliveries.map(({ member }) => member);
  applyLoopCap(db, me, message, addressed);
  for (const { member, why, session } of deliveries) {
    db.run('INSERT INTO inbox (member, message, why, session) VALUES (:member, :message, :why, :session)', {
      member: member.id,
      message: message.id,
      why,
      session,
    });
  }
  const unknown = mentions.filter((name) => !findMember(db, name));
  for (const name of unknown) db.run('INSERT INTO unclaimed VALUES (:name, :id)', { name, id: message.id });
  // What has been answered has been read.
  db.run('DELETE FROM inbox WHERE member = :me AND message = :parent', { me: me.id, parent: parent?.id });
  return { id: message.id, notified: addressed.map(({ name }) => name), ...(unknown.length > 0 && { unknown }) };
}

/** A reply that names no place goes where its question was asked. */
function destination(db: Database, me: Member, { channel, to }: Posting, parent?: Envelope): Partial<Envelope> {
  if (channel && !to) return { channel: channelName(channel) };
  if (to && !channel) return { recipient: requireMember(db, to).id };
  if (channel || !parent) {
    throw new InputError('A message goes either to a channel or to one recipient.', 'Name exactly one of the two.');
  }
  if (parent.channel) return { channel: parent.channel };
  return { recipient: parent.sender === me.id ? (parent.recipient ?? me.id) : parent.sender };
}

/** At most one for each member. */
function deliveriesOf(db: Database, message: Envelope, parent: Envelope | undefined, mentions: string[]): Delivery[] {
  const all: Delivery[] = [];
  const isFollowUp = parent?.sender === message.sender && parent.session === message.session;
  if (parent && !isFollowUp && (message.channel || message.recipient === parent.sender)) {
    all.push({ member: memberById(db, parent.sender), why: 'reply', session: parent.session });
  }
  if (message.recipient) all.push({ member: memberById(db, message.recipient), why: 'direct' });
  for (const member of mentions.map((name) => findMember(db, name))) {
    if (member && member.id !== message.sender) all.push({ member, why: 'mention' });
  }
  return all.filter(
    ({ member }, index) => member.kind !== 'board' && index === all.findIndex((other) => other.member.id === member.id),
  );
}
