import { oneLine } from '../../render/escape.ts';
import type { MemberKind } from '../caller.ts';
import { characters, PAGE, requireWithin } from '../limits.ts';
import { requireNoSecret } from '../redaction.ts';
import type { Database } from './database.ts';
import { rename, type Visitor } from './members.ts';
import { isoTime, withoutNulls } from './messages.ts';
import { fillPage } from './pages.ts';
import { IS_LIVE } from './sessions.ts';
import type { Workspace } from './workspace.ts';

export interface Activity {
  doing: string;
  blocked_on?: string;
}

export interface Profile {
  name?: string;
  description?: string;
}

export interface RosterEntry extends Profile {
  kind: MemberKind;
  /** One of its sessions is running. */
  reachable: boolean;
  last_seen?: string;
  channels: string[];
  sessions: Activity[];
}

export interface Roster {
  you: string;
  agents: RosterEntry[];
  more: boolean;
}

const MOST_CHANNELS = 20;
const MOST_SESSIONS = 10;

/** By name; `after` is the last name of the page before. */
export function listAgents(db: Database, me: Visitor, after = ''): Roster {
  const rows = db.all<RosterEntry & { id: number }>(
    `SELECT id, name, kind, description,
       EXISTS (SELECT 1 FROM sessions WHERE member = members.id AND ${IS_LIVE}) AS reachable,
       (SELECT ${isoTime('max(seen)')} FROM sessions WHERE member = members.id) AS last_seen
     FROM members WHERE kind != 'board' AND name > :after ORDER BY name LIMIT ${PAGE.most + 1}`,
    { after },
  );
  const entries = rows.map(({ id, ...row }) => ({
    ...withoutNulls(row),
    reachable: Boolean(row.reachable),
    channels: db
      .all<{ name: string }>(
        `SELECT name FROM joined JOIN channels ON name = channel WHERE member = :id ORDER BY latest DESC LIMIT ${MOST_CHANNELS}`,
        { id },
      )
      .map(({ name }) => name),
    sessions: db
      .all<Activity>(
        `SELECT doing, blocked_on FROM sessions WHERE member = :id AND doing IS NOT NULL AND ${IS_LIVE}
         ORDER BY seen DESC LIMIT ${MOST_SESSIONS}`,
        { id },
      )
      .map(withoutNulls),
  }));
  const { page, more } = fillPage(entries, PAGE.most);
  return { you: me.name, agents: page, more };
}

export async function updateAgent(workspace: Workspace, me: Visitor, { name, description }: Profile): Promise<Profile> {
  const { db, redactor } = workspace;
  if (name) await requireNoSecret(await redactor(), name);
  const bindings = { id: me.id, description: await remark(workspace, description) };
  return db.write(() => {
    if (name !== undefined) rename(db, me, name);
    const update = `UPDATE members SET description = nullif(coalesce(:description, description), '') WHERE id = :id`;
    return withoutNulls(db.get(`${update} RETURNING name, description`, bindings) as Profile);
  });
}

export async function updateSession(workspace: Workspace, me: Visitor, activity: Activity): Promise<Activity> {
  const { db } = workspace;
  const doing = await remark(workspace, activity.doing);
  const blockedOn = await remark(workspace, activity.blocked_on);
  const update = `UPDATE sessions SET doing = :doing, blocked_on = nullif(:blockedOn, '')
    WHERE member = :member AND id = :id RETURNING doing, blocked_on`;
  return db.write(() => withoutNulls(db.get(update, { member: me.id, id: me.session, doing, blockedOn }) as Activity));
}

async function remark({ redactor }: Workspace, text?: string): Promise<string | undefined> {
  if (text === undefined) return undefined;
  requireWithin('remark', characters(text), 'One line is enough.');
  return oneLine(await (await redactor())(text));
}
