import type { Database } from './database.ts';
import type { Visitor } from './members.ts';

/**
 * `loose`: the MCP server knows it by an id that the harness's hooks do not use.
 * `doubtful`: loose, and with no tool call since a hook ended a session that may have been this one.
 */
type State = 'open' | 'loose' | 'doubtful' | 'ended';

/** A session that was killed says no goodbye, so one counts as gone this long after its last sign of life. */
const LEASE_MS = 120_000;
export const HEARTBEAT_MS = LEASE_MS / 4;
const KEPT_MS = 30 * 24 * 3_600_000;

/** An SQL condition on `sessions`. */
export const IS_LIVE = `(sessions.state != 'ended' AND sessions.seen > unixepoch() * 1000 - ${LEASE_MS})`;

export function openSession(db: Database, me: Visitor, state: State = 'open'): void {
  const bindings = { member: me.id, id: me.session, state, now: Date.now() };
  db.write(() => {
    db.run(`DELETE FROM sessions WHERE member = :member AND seen < :now - ${KEPT_MS}`, bindings);
    db.run(
      `INSERT INTO sessions (member, id, state, seen) VALUES (:member, :id, :state, :now)
       ON CONFLICT DO UPDATE SET state = :state, seen = :now`,
      bindings,
    );
  });
}

/** At a tool call. */
export function touchSession(db: Database, me: Visitor, loose?: boolean): void {
  const state = findSession(db, me)?.state;
  // After Claude Code's /clear, the MCP server may go on under the id of the session that ended.
  if (state === 'ended' || state === 'doubtful') openSession(db, me, 'loose');
  else keepSession(db, me, loose);
}

/** Unlike a tool call, a heartbeat brings no session back. Most find it fresh, and so need no write. */
export function keepSession(db: Database, me: Visitor, loose = false): void {
  const session = findSession(db, me);
  if (!session) openSession(db, me, loose ? 'loose' : 'open');
  else if (session.state !== 'ended' && session.seen < Date.now() - HEARTBEAT_MS / 2)
    openSession(db, me, session.state);
}

/** A hook cannot tell which loose session is its own, so all of them let go of their replies. */
export function endSession(db: Database, me: Visitor): void {
  openSession(db, me, 'ended');
  db.run("UPDATE sessions SET state = 'doubtful' WHERE member = :member AND state = 'loose'", { member: me.id });
}

/** No hook will end a loose session, so its MCP server does. */
export function leaveSession(db: Database, me: Visitor): void {
  const state = findSession(db, me)?.state;
  if (state === 'loose' || state === 'doubtful') openSession(db, me, 'ended');
}

function findSession(db: Database, me: Visitor): { state: State; seen: number } | undefined {
  return db.get('SELECT state, seen FROM sessions WHERE member = :member AND id = :id', {
    member: me.id,
    id: me.session,
  });
}
