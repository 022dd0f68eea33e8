import { Blocked } from '../../system/errors.ts';
import { hash } from '../../system/hash.ts';
import type { Draft } from './draft.ts';

// A file that is ours as a whole. One line holds a checksum of the rest, so any clone can tell an edit.

const STAMP = /^.*Written by `constellation install`.*\n?/m;

export function writeOwnedFile(draft: Draft, file: string, content: string): void {
  if (readOwnedFile(draft, file) === stamped(file, content)) return;
  requireUnedited(draft, file, 'overwrite');
  draft.write(file, stamped(file, content));
}

export function removeOwnedFile(draft: Draft, file: string): void {
  requireUnedited(draft, file, 'remove');
  draft.write(file, null);
}

/** Line ends that git has converted, or an editor's byte-order mark, are no edit. */
export function readOwnedFile(draft: Draft, file: string): string | null {
  return (
    draft
      .read(file)
      ?.replace(/^\uFEFF/, '')
      .replaceAll('\r\n', '\n') ?? null
  );
}

export function isStamped(draft: Draft, file: string): boolean {
  return STAMP.test(draft.read(file) ?? '');
}

function stamped(file: string, content: string): string {
  const stamp = `Written by \`constellation install\`, which leaves it alone once it is edited. Checksum: ${hash(content)}`;
  // A skill must open with its front matter.
  if (file.endsWith('.md')) return `${content}<!-- ${stamp} -->\n`;
  return `${file.endsWith('.js') ? '//' : '#'} ${stamp}\n${content}`;
}

function requireUnedited(draft: Draft, file: string, verb: string): void {
  const text = readOwnedFile(draft, file);
  if (draft.force || text === null || text === stamped(file, text.replace(STAMP, ''))) return;
  throw new Blocked(
    `${file} was edited, or was not written by Constellation, so it is left as it is.`,
    `Keep what you need from it, then add --force to ${verb} it.`,
  );
}
