import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Draft } from './editing/draft.ts';
import { findEntry } from './editing/entries.ts';
import type { Table } from './editing/format.ts';
import { readDocument, type SettingsEdit } from './editing/settings-file.ts';
import { hooksPart } from './hooks.ts';

/** What Codex notes under `hooks.state` when its user approves our hooks: each one's place, and a hash of it. */
export function codexFingerprints(draft: Draft): [string, string][] {
  const { file, entries } = hooksPart(draft, 'codex', {}).pieces[0] as SettingsEdit;
  const document = readDocument(draft, file);
  return entries
    .flatMap((entry) => findEntry(document, entry))
    .map(({ path: [, name, group, , index], value }) => {
      const event = String(name)
        .replace(/\B[A-Z]/g, '_$&')
        .toLowerCase();
      const { command, timeout, type } = value as Table;
      const identity = JSON.stringify({ event_name: event, hooks: [{ async: false, command, timeout, type }] });
      const place = [join(draft.place.root, file), event, group, index].join(':');
      return [place, `sha256:${createHash('sha256').update(identity).digest('hex')}`];
    });
}
