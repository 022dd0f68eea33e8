import { clip } from '../core/phrases.ts';
import { LONGEST_TEXT, LONGEST_TITLE } from '../core/vocabulary.ts';
import { oneLine } from '../render/escape.ts';
import type { Entry } from './entry.ts';
import type { Notes } from './notes.ts';

/** The entries by id: each with an id of its own, no edge twice, and texts that fit the board. */
export function tidyEntries(entries: Entry[], notes: Notes): Map<string, Entry> {
  const tidy = new Map<string, Entry>();
  const uses = new Map<string, number>();
  // Children follow a parent that is given a suffix, since they come after it in the source.
  const renamed = new Map<string, string>();
  for (const entry of entries) {
    let { id } = entry;
    while (tidy.has(id)) {
      uses.set(entry.id, (uses.get(entry.id) ?? 1) + 1);
      id = `${entry.id}~${uses.get(entry.id)}`;
      renamed.set(entry.id, id);
    }
    if (id !== entry.id) notes.add('sameId', `${entry.place}: ${entry.id}`);
    const parents = [...new Set(entry.parents)].map((parent) => renamed.get(parent) ?? parent);
    tidy.set(id, { ...entry, ...fittedTexts(entry, notes), id, parents, after: [...new Set(entry.after)] });
  }
  return tidy;
}

/** An overlong title is kept whole in the description. */
function fittedTexts(entry: Entry, notes: Notes): Pick<Entry, 'title' | 'description'> {
  const title = oneLine(entry.title) || entry.id;
  const description = title.length > LONGEST_TITLE ? `${title}\n\n${entry.description}`.trim() : entry.description;
  if (title.length > LONGEST_TITLE || description.length > LONGEST_TEXT) notes.add('shortened', entry.place);
  return { title: clip(title, LONGEST_TITLE), description: clip(description, LONGEST_TEXT) };
}
