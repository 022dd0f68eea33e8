import { type Hit, patternHits } from './patterns.ts';
import { presetHits } from './preset.ts';

export interface Secret {
  start: number;
  end: number;
  kind: string;
}

const MARK = '[redacted]';
const MAX_ROUNDS = 5;

/** Where `text` surely holds a secret, in order and without overlaps. `known` are values that must never appear. */
export async function findSecrets(text: string, known: string[]): Promise<Secret[]> {
  const hits = await allHits(text, known);
  return merge(hits.filter((hit) => hit.sure));
}

/** Replaces secrets, and what only looks like one, by `[redacted]`. */
export async function redact(text: string, known: string[]): Promise<string> {
  let current = text;
  // Hiding one secret can expose the edge of another that was glued to it.
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const hits = await allHits(current, known);
    if (hits.length === 0) break;
    // Earlier marks join the hits, so that a hit inside one leaves it as it is.
    const next = mask(current, merge([...hits, ...occurrences(current, MARK)]));
    if (next === current) break;
    current = next;
  }
  return current;
}

async function allHits(text: string, known: string[]): Promise<Hit[]> {
  const knownHits = [...new Set(known.flatMap(spellings))].flatMap((value) => occurrences(text, value));
  const plain = blankEscapes(text);
  return [...knownHits, ...(await presetHits(plain)), ...patternHits(text, plain)];
}

/** A value as it stands, inside a JSON string, and inside a URL. */
function spellings(value: string): string[] {
  if (value.trim() === '') return [];
  const wellFormed = Buffer.from(value).toString();
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(wellFormed)];
}

function occurrences(text: string, value: string): Hit[] {
  const hits: Hit[] = [];
  for (let start = text.indexOf(value); start !== -1; start = text.indexOf(value, start + value.length)) {
    hits.push({ start, end: start + value.length, kind: 'known value', sure: true });
  }
  return hits;
}

/** A written `\n` or a colour code hides where a token starts, and secretlint drops a BOM. Offsets stay the same. */
function blankEscapes(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with ESC
  return text.replace(/(?:\x1b|\\u001b)\[[\d;]{0,20}m|\\[nrt\\]|\ufeff/g, (found) => ' '.repeat(found.length));
}

function merge(hits: Hit[]): Secret[] {
  const merged: Secret[] = [];
  for (const { start, end, kind } of hits.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end, kind });
  }
  return merged;
}

function mask(text: string, secrets: Secret[]): string {
  let masked = '';
  let position = 0;
  for (const { start, end } of secrets) {
    masked += text.slice(position, start) + MARK;
    position = end;
  }
  return masked + text.slice(position);
}
