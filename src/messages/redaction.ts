import { printable } from '../render/escape.ts';
import type { Place } from '../store/locate.ts';
import { InputError } from '../system/errors.ts';

export type Redactor = (text: string) => Promise<string>;

/** Reads the `copy` files afresh, since a server outlives edits to them. Loaded late, since a hook stores no text. */
export async function redactorFor(place?: Place): Promise<Redactor> {
  const { redact } = await import('../secrets/redact.ts');
  const known = place ? await copiedValues(place) : [];
  // Control characters go first: one inside a secret would hide it, and SQLite cuts a text at a NUL.
  return (text) => redact(printable(text.replace(/\r\n?/g, '\n')), known);
}

/** A name cannot be redacted and still be one. */
export async function requireNoSecret(redact: Redactor, name: string): Promise<void> {
  if ((await redact(name)) !== name) throw new InputError('That name holds what looks like a secret.', 'Use another.');
}

async function copiedValues(place: Place): Promise<string[]> {
  const { readSettings } = await import('../store/settings.ts');
  const settings = readSettings(place);
  if (settings.copy.length === 0) return [];
  const { knownSecrets } = await import('../secrets/copied.ts');
  return knownSecrets({ place, settings });
}
