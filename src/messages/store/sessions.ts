import type { Database } from './database.ts';
import type { Visitor } from './members.ts';

/** `loose`: the MCP server knows it by an id that the harness's hooks do not use. */
type State = 'open' | 'loose' | 'ended';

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

/** Most calls find the session fresh, and so need no write. */
export function touchSession(db: Database, me: Visitor, loose = false): void {
  const session = findSession(db, me);
  if (!session) openSession(db, me, loose ? 'loose' : 'open');
  // After Claude Code's /clear, the MCP server may go on under the id of the session that ended.
  else if (session.state === 'ended') openSession(db, me, 'loose');
  else if (session.seen < Date.now() - HEARTBEAT_MS / 2) openSession(db, me, session.state);
}

/** Unlike a tool call, a heartbeat does not bring back a session that has ended. */
export function keepSession(db: Database, me: Visitor, loose?: boolean): void {
  if (findSession(db, me)?.state !== 'ended') touchSession(db, me, loose);
}

export function endSession(db: Database, me: Visitor): void {
  openSession(db, me, 'ended');
}

/** No hook will end a loose session, so its MCP server does. */
export function leaveSession(db: Database, me: Visitor): void {
  if (findSession(db, me)?.state === 'loose') endSession(db, me);
}

function findSession(db: Database, me: Visitor): { state: State; seen: number } | undefined {
  return db.get('SELECT state, seen FROM sessions WHERE member = :member AND id = :id', {
    member: me.id,
    id: me.session,
  });
}
