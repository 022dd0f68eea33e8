import { some } from '../../core/phrases.ts';
import { InputError } from '../../system/errors.ts';
import { nearest } from '../../system/nearest.ts';
import type { Caller, MemberKind } from '../caller.ts';
import { plainName } from '../names.ts';
import type { Database } from './database.ts';

/** An agent, a person, or the board. */
export interface Member {
  id: number;
  name: string;
  kind: MemberKind;
}

/** A caller, as the member that the store knows it to be. */
export interface Visitor extends Member {
  session: string;
}

const LONGEST_SESSION_ID = 200;

/** A name that is new to the workspace becomes a member. */
export function admit(db: Database, { name: given, kind, session = '' }: Caller): Visitor {
  const name = plainName(given);
  const member = findMember(db, name) ?? db.write(() => findMember(db, name) ?? register(db, name, kind));
  if (member.kind !== kind) throw taken(name, member);
  return { ...member, session: session.slice(0, LONGEST_SESSION_ID) };
}

export function findMember(db: Database, name: string): Member | undefined {
  return db.get('SELECT id, members.name, kind FROM names JOIN members ON id = member WHERE names.name = :name', {
    name,
  });
}

export function memberById(db: Database, id: number): Member {
  return db.get('SELECT id, name, kind FROM members WHERE id = :id', { id }) as Member;
}

export function requireMember(db: Database, given: string): Member {
  const name = plainName(given);
  const member = findMember(db, name);
  if (member && member.kind !== 'board') return member;
  const known = db.all<Member>("SELECT name FROM members WHERE kind != 'board'").map((other) => other.name);
  throw new InputError(
    `Nobody called "${name}" gets messages in this workspace.`,
    `Names in use: ${some(nearest(name, known, known.length), 8)}. A mention in a channel waits for an agent that has never started.`,
  );
}

/** The old name still leads to the member, and the inbox stays. */
export function rename(db: Database, member: Member, given: string): void {
  const name = plainName(given);
  const owner = findMember(db, name);
  if (owner && owner.id !== member.id) throw taken(name, owner);
  if (!owner) claim(db, name, member.id);
  db.run('UPDATE members SET name = :name WHERE id = :id', { name, id: member.id });
}

function register(db: Database, name: string, kind: MemberKind): Member {
  const member = db.get('INSERT INTO members (name, kind) VALUES (:name, :kind) RETURNING id, name, kind', {
    name,
    kind,
  }) as Member;
  claim(db, name, member.id);
  return member;
}

function claim(db: Database, name: string, member: number): void {
  db.run('INSERT INTO names VALUES (:name, :member)', { name, member });
  db.run(
    `INSERT OR IGNORE INTO inbox (member, message, why) SELECT :member, message, 'mention' FROM unclaimed WHERE name = :name`,
    { name, member },
  );
  db.run('DELETE FROM unclaimed WHERE name = :name', { name });
}

function taken(name: string, { kind }: Member): InputError {
  const owner = { agent: 'an agent', person: 'a person', board: 'the board' }[kind];
  return new InputError(`The name "${name}" belongs to ${owner}.`, 'Choose another.');
}
