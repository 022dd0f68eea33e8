import { head } from '../../core/phrases.ts';
import { oneLine } from '../../render/escape.ts';
import { InputError } from '../../system/errors.ts';
import { characters, PAGE, requireWithin } from '../limits.ts';
import type { Database } from './database.ts';
import type { Visitor } from './members.ts';
import { insertMessage, selectMessages } from './messages.ts';
import type { Workspace } from './workspace.ts';

export interface SharedFile {
  path: string;
  content: string;
}

/** The store takes text, never a path to read: files are read where the caller is. */
export interface Bundle {
  title: string;
  summary: string;
  files: SharedFile[];
}

export interface BundlePage extends Bundle {
  id: number;
  from: string;
  at: string;
  page: number;
  pages: number;
}

export const SMALLER_BUNDLE = 'Share fewer files, and name the rest in the summary.';

export async function shareBundle({ db, redactor }: Workspace, me: Visitor, bundle: Bundle): Promise<{ id: number }> {
  requireWithin('title', characters(bundle.title));
  requireWithin('summary', characters(bundle.summary), 'Put the detail in a file, and share that.');
  const size = bundle.files.reduce((sum, { path, content }) => sum + path.length + characters(content), 0);
  requireWithin('bundle', size, SMALLER_BUNDLE);
  const redact = await redactor();
  const title = oneLine(await redact(bundle.title));
  const summary = (await redact(bundle.summary)).trim();
  if (!title || !summary)
    throw new InputError('A bundle needs a title and a summary.', 'Say what it is, and what is left to do.');
  const files = await Promise.all(
    bundle.files.map(async ({ path, content }) => ({ path: await redact(path), content: await redact(content) })),
  );
  return db.write(() => {
    const { id } = insertMessage(db, me, `${title}\n${summary}`, { kind: 'bundle' });
    db.run('INSERT INTO bundles VALUES (:id, :files)', { id, files: JSON.stringify(files) });
    return { id };
  });
}

export function fetchBundle(db: Database, id: number, page = 1): BundlePage {
  const [found] = selectMessages<{ files: string }>(
    db,
    'FROM bundles JOIN messages ON messages.id = bundles.id WHERE bundles.id = :id',
    { id },
    'text, files',
  );
  if (!found) throw new InputError(`There is no bundle ${id}.`, 'search_workspace finds bundles by title and summary.');
  const [title = '', ...summary] = found.text.split('\n');
  const pages = paginate(JSON.parse(found.files), PAGE.characters - found.text.length);
  const files = pages[page - 1];
  if (!files) throw new InputError(`Bundle ${id} has no page ${page}.`, `Its last page is ${pages.length}.`);
  return { id, from: found.from, at: found.at, title, summary: summary.join('\n'), files, page, pages: pages.length };
}

/** A file that does not fit goes on under the same path on the next page. */
function paginate(files: SharedFile[], pageCharacters: number): SharedFile[][] {
  const pages: SharedFile[][] = [[]];
  let room = pageCharacters;
  for (const { path, content } of files) {
    let rest = content;
    do {
      if (room < Math.min(rest.length, pageCharacters / 2)) {
        pages.push([]);
        room = pageCharacters;
      }
      const part = rest.length <= room ? rest : head(rest, room);
      pages.at(-1)?.push({ path, content: part });
      room -= part.length + path.length;
      rest = rest.slice(part.length);
    } while (rest);
  }
  return pages;
}
