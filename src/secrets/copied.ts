import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { tryGit } from '../git/git.ts';
import type { Place } from '../store/locate.ts';
import type { Settings } from '../store/settings.ts';
import { readOwnJson, writeDurably } from '../system/files.ts';
import { hash } from '../system/hash.ts';
import { redact } from './redact.ts';
import { mapTexts } from './texts.ts';
import { particularValues, secretValues } from './values.ts';

interface Source {
  place: Place;
  settings: Settings;
}

const LARGEST_SECRETS_FILE = 2 ** 20;
/** Names of tests and files must match exactly, and are redacted only on their way out. */
const EXACT_KEYS = ['tests', 'name', 'files'];

const known = new WeakMap<Settings, Promise<string[]>>();

/** The values to hide of the files that are copied into worktrees. */
export function knownSecrets(source: Source): Promise<string[]> {
  const values = known.get(source.settings) ?? readValues(source);
  known.set(source.settings, values);
  return values;
}

export async function redactText(source: Source, text: string): Promise<string> {
  return redact(text, await knownSecrets(source));
}

/** Redacts every text inside a JSON value; with `keepNames`, all but the names of tests and files. */
export function redactAll<Value>(source: Source, value: Value, keepNames = false): Promise<Value> {
  return mapTexts(value, (text) => redactText(source, text), keepNames ? EXACT_KEYS : []);
}

async function readValues({ place, settings }: Source): Promise<string[]> {
  const texts = settings.copy.flatMap((path) => textsIn(join(place.root, path)));
  return [...texts.flatMap(secretValues), ...(await notCommitted(place, texts.flatMap(particularValues)))];
}

/** What the repository itself spells out is no secret. Searching it is slow, so the answer is kept, by position. */
async function notCommitted({ root, stateDir }: Place, values: string[]): Promise<string[]> {
  if (values.length === 0) return [];
  const file = join(stateDir, 'committed-values', `${hash(values)}.json`);
  let isCommitted = readOwnJson<boolean[]>(file);
  if (!isCommitted) {
    const { stdout } = await tryGit(root, ['grep', '-F', '-I', '-h', '-o', '-f', '-', 'HEAD', '--'], {
      input: values.join('\n'),
    });
    isCommitted = values.map((value) => stdout.includes(value));
    writeDurably(file, JSON.stringify(isCommitted));
  }
  return values.filter((_, index) => !isCommitted[index]);
}

function textsIn(path: string): string[] {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) return readdirSync(path).flatMap((name) => textsIn(join(path, name)));
  return found?.isFile() && found.size <= LARGEST_SECRETS_FILE ? [readFileSync(path, 'utf8')] : [];
}
