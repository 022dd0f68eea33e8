import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { redact, secretValues } from '../render/redact.ts';
import type { Context } from './context.ts';

type Source = Pick<Context, 'place' | 'settings'>;

const LARGEST_SECRETS_FILE = 2 ** 20;
/** Names of tests and files must match exactly, and are redacted only on their way out. */
const EXACT_KEYS = new Set(['tests', 'name', 'files']);

const known = new WeakMap<Source['settings'], string[]>();

/** The values in the files that are copied into worktrees. */
export function knownSecrets({ place, settings }: Source): string[] {
  const values = known.get(settings) ?? settings.copy.flatMap((path) => valuesIn(join(place.root, path)));
  known.set(settings, values);
  return values;
}

export function redactText(source: Source, text: string): Promise<string> {
  return redact(text, knownSecrets(source));
}

/** Redacts every text inside a JSON value; with `keepNames`, all but the names of tests and files. */
export async function redactAll<Value>(source: Source, value: Value, keepNames = false): Promise<Value> {
  if (typeof value === 'string') return (await redactText(source, value)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const entries: [string, unknown][] = [];
  for (const [key, entry] of Object.entries(value)) {
    entries.push([key, keepNames && EXACT_KEYS.has(key) ? entry : await redactAll(source, entry, keepNames)]);
  }
  return (Array.isArray(value) ? entries.map(([, entry]) => entry) : Object.fromEntries(entries)) as Value;
}

function valuesIn(path: string): string[] {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) return readdirSync(path).flatMap((name) => valuesIn(join(path, name)));
  return found?.isFile() && found.size <= LARGEST_SECRETS_FILE ? secretValues(readFileSync(path, 'utf8')) : [];
}
