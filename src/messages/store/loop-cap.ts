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
    for (const { id } of addressed) lift(db, message, ':id IN (low, high)', id);
    lift(db, message, 'channel = :channel');
    return;
  }
  // Two who only happen to post in turn are in no loop once a third joins in.
  db.run(
    `UPDATE exchanges SET turns = addressed_turns, speaker = addresser, message = :message
     WHERE channel = :channel AND :me NOT IN (low, high) AND turns > addressed_turns AND turns < ${MOST_TURNS}`,
    { message: message.id, channel: message.channel, me: me.id },
  );
  const previous = lastOtherSpeaker(db, message);
  const peers = new Map([...addressed, ...(previous ? [previous] : [])].map((peer) => [peer.id, peer]));
  for (const peer of [...peers.values()].filter(({ kind }) => kind === 'agent')) {
    const isAddressed = addressed.some(({ id }) => id === peer.id);
    count(db, me, peer, message, isAddressed, peer.id === previous?.id ? previous.message : 0);
  }
}

/** `opener` is the peer's last message in the channel. One that was a turn towards nobody becomes one by this answer. */
function count(db: Database, me: Visitor, peer: Member, message: Envelope, addressed: boolean, opener: number): void {
  const pair = { low: Math.min(me.id, peer.id), high: Math.max(me.id, peer.id) };
  const before = db.get<Exchange>(
    'SELECT turns, speaker, message FROM exchanges WHERE low = :low AND high = :high',
    pair,
  ) ?? { turns: 0, speaker: null, message: 0 };
  const opened = opener > before.message && before.speaker !== `agent ${peer.id}`;
  const taken = before.turns + Number(opened);
  if (taken >= MOST_TURNS) {
    throw new Blocked(
      `Loop cap: you and ${peer.name} have exchanged ${MOST_TURNS} messages in turn, so this one was not sent.`,
      `Go on with your work, or tell the user. The cap lifts when a person posts to one of you or in the channel where you two last wrote, or after ${QUIET_MINUTES} quiet minutes.`,
    );
  }
  // Two sessions of one agent can loop too.
  const speaker = peer.id === me.id ? `session ${me.session}` : `agent ${me.id}`;
  const turns = taken + Number(opened || speaker !== before.speaker);
  db.run(
    `INSERT INTO exchanges (low, high, turns, speaker, channel, message, at)
     VALUES (:low, :high, :turns, :speaker, :channel, :message, :now)
     ON CONFLICT DO UPDATE SET
       turns = :turns, speaker = :speaker, channel = coalesce(:channel, channel), message = :message, at = :now`,
    { ...pair, turns, speaker, channel: message.channel, message: message.id, now: Date.now() },
  );
  if (addressed)
    db.run('UPDATE exchanges SET addressed_turns = turns, addresser = speaker WHERE low = :low AND high = :high', pair);
}

function lift(db: Database, { id: message, channel }: Envelope, condition: string, id?: number): void {
  db.run(
    `UPDATE exchanges SET turns = 0, speaker = NULL, addressed_turns = 0, addresser = NULL, channel = NULL, message = :message
     WHERE ${condition}`,
    { message, channel, id },
  );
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
