import { Blocked } from '../../system/errors.ts';
import type { Database } from './database.ts';
import type { Member, Visitor } from './members.ts';
import type { Envelope } from './messages.ts';

interface Exchange {
  turns: number;
  speaker: string | null;
  /** The last message that was counted, or that cleared the count. */
  message: number;
}

const MOST_TURNS = 20;
const QUIET_MINUTES = 10;
/** How far back a channel is searched for whoever spoke last. */
const LOOK_BACK = 50;

/** Counts a message that is being stored, and throws if it is one too many. `addressed` are those whose inbox it reaches. */
export function applyLoopCap(db: Database, me: Visitor, message: Envelope, addressed: Member[]): void {
  if (me.kind === 'board') return;
  db.run('DELETE FROM exchanges WHERE at < :since', { since: quietSince() });
  if (me.kind === 'person') {
    for (const { id } of addressed) clear(db, message, ':id IN (low, high)', id);
    clear(db, message, 'channel = :channel');
    return;
  }
  // Two who only happen to post in turn are in no loop once a third joins in.
  clear(
    db,
    message,
    `channel = :channel AND :id NOT IN (low, high) AND NOT addressed AND turns < ${MOST_TURNS}`,
    me.id,
  );
  const previous = lastOtherSpeaker(db, message);
  const peers = addressed.length === 0 && previous ? [previous] : addressed;
  for (const peer of peers.filter(({ kind }) => kind === 'agent')) {
    count(db, me, peer, message, addressed.length > 0, peer.id === previous?.id ? previous.message : 0);
  }
}

/** `opener` is the peer's last message, which counts too where this one is the first answer. */
function count(db: Database, me: Visitor, peer: Member, message: Envelope, addressed: boolean, opener: number): void {
  const pair = { channel: message.channel ?? '', low: Math.min(me.id, peer.id), high: Math.max(me.id, peer.id) };
  const before = db.get<Exchange>(
    'SELECT turns, speaker, message FROM exchanges WHERE channel = :channel AND low = :low AND high = :high',
    pair,
  ) ?? { turns: 0, speaker: null, message: 0 };
  if (before.turns >= MOST_TURNS) {
    throw new Blocked(
      `Loop cap: you and ${peer.name} have exchanged ${MOST_TURNS} messages in turn, so this one was not sent.`,
      `Go on with your work, or tell the user. The cap lifts when a person posts there or to one of you, or after ${QUIET_MINUTES} quiet minutes.`,
    );
  }
  // Two sessions of one agent can loop too.
  const speaker = peer.id === me.id ? `session ${me.session}` : `agent ${me.id}`;
  const opened = before.turns === 0 && opener > before.message;
  const turns = before.turns + Number(opened) + Number(speaker !== before.speaker);
  db.run('REPLACE INTO exchanges VALUES (:channel, :low, :high, :turns, :speaker, :addressed, :message, :now)', {
    ...pair,
    turns,
    speaker,
    addressed: Number(addressed),
    message: message.id,
    now: Date.now(),
  });
  // An answer passes the turn wherever the two talk, or one could ask in a channel and the other answer directly for ever.
  db.run('UPDATE exchanges SET speaker = :speaker WHERE low = :low AND high = :high AND turns > 0', {
    ...pair,
    speaker,
  });
}

function clear(db: Database, { id: message, channel }: Envelope, condition: string, id?: number): void {
  db.run(`UPDATE exchanges SET turns = 0, speaker = NULL, message = :message WHERE turns > 0 AND ${condition}`, {
    message,
    channel,
    id,
  });
}

function lastOtherSpeaker(db: Database, { channel, sender }: Envelope): (Member & { message: number }) | undefined {
  return db.get(
    `SELECT members.id, name, kind, recent.id AS message
     FROM (SELECT id, sender, at FROM messages WHERE channel = :channel ORDER BY id DESC LIMIT ${LOOK_BACK}) AS recent
     JOIN members ON members.id = sender
     WHERE sender != :sender AND kind != 'board' AND at >= :since ORDER BY recent.id DESC LIMIT 1`,
    { channel, sender, since: quietSince() },
  );
}

function quietSince(): number {
  return Date.now() - QUIET_MINUTES * 60_000;
}
