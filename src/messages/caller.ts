export type MemberKind = 'agent' | 'person' | 'board';

/** Who is calling, as the harness, the terminal or a token says. */
export interface Caller {
  name: string;
  kind: MemberKind;
  session?: string;
  /** The session's id is our own invention, so the hooks know that session by another. */
  loose?: boolean;
}

export const PERSON: Caller = { name: 'person', kind: 'person' };
export const BOARD: Caller = { name: 'board', kind: 'board' };
