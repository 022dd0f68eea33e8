import { clip } from '../../core/phrases.ts';
import { characters, requireWithin } from '../limits.ts';
import type { Database } from './database.ts';
import type { Member } from './members.ts';
import { IS_VISIBLE, type Message, selectMessages } from './messages.ts';
import { fillPage, pageSize } from './pages.ts';
import { withBreaks, withoutBreaks } from './words.ts';

export interface Search {
  query: string;
  before?: number;
  limit?: number;
}

export type Hit = Omit<Message, 'text'> & { excerpt: string };

const EXCERPT = { words: 32, characters: 400 };

/** What holds every word of the query, newest first: ranking would have to score each match of a common word. */
export function search(db: Database, me: Member, { query, before, limit }: Search): { results: Hit[]; more: boolean } {
  requireWithin('query', characters(query), 'Search for a few telling words.');
  const words = new Set(query.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu));
  if (words.size === 0) return { results: [], more: false };
  const rows = selectMessages<Hit>(
    db,
    `FROM words JOIN messages ON messages.id = words.rowid
     WHERE words MATCH :match AND words.rowid < CAST(:before AS INTEGER) AND ${IS_VISIBLE}
     ORDER BY words.rowid DESC LIMIT :size + 1`,
    {
      // In quotes, no word is taken for an operator.
      match: [...words].map((word) => `"${withBreaks(word)}"`).join(' '),
      before: before ?? Number.MAX_SAFE_INTEGER,
      me: me.id,
      size: pageSize(limit),
    },
    `snippet(words, 0, '', '', '…', ${EXCERPT.words}) AS excerpt`,
  );
  const hits = rows.map((row) => ({ ...row, excerpt: clip(withoutBreaks(row.excerpt), EXCERPT.characters) }));
  const { page, more } = fillPage(hits, limit);
  return { results: page, more };
}
