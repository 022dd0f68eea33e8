import { clip } from '../core/phrases.ts';
import { printable } from '../render/escape.ts';
import { redactText } from '../secrets/copied.ts';
import { mapTexts } from '../secrets/texts.ts';
import type { Place } from '../store/locate.ts';
import { readSettings } from '../store/settings.ts';
import { renderMarkdown } from './markdown.ts';

/** Some entries of a list, and how many it has in all. */
export interface Part<Entry> {
  entries: Entry[];
  total: number;
}

/** One of a list's pages, which count from 1. */
export interface Page<Entry> extends Part<Entry> {
  page: number;
  pages: number;
}

export interface Prose {
  html: string;
  isCut: boolean;
}

const LONGEST_FIELD = 2000;
const LONGEST_PROSE = 200_000;

/** Makes every text in a value fit to be served. It is cut last, since half a secret would not be recognised. */
export function served<Value>(place: Place, value: Value, longest = LONGEST_FIELD): Promise<Value> {
  const source = { place, settings: readSettings(place) };
  return mapTexts(value, async (text) => clip(await redactText(source, printable(text)), longest));
}

export async function servedProse(place: Place, markdown: string): Promise<Prose> {
  const text = await served(place, markdown, LONGEST_PROSE);
  return { html: renderMarkdown(text), isCut: markdown.length > LONGEST_PROSE };
}

export function first<Entry>(entries: Entry[], most: number): Part<Entry> {
  return { entries: entries.slice(0, most), total: entries.length };
}

/** A page past the end gives the last, since a live list can shrink under its reader. */
export function pageOf<Entry>(entries: Entry[], size: number, wanted: number): Page<Entry> {
  const pages = Math.max(1, Math.ceil(entries.length / size));
  const page = Math.min(wanted, pages);
  return { entries: entries.slice((page - 1) * size, page * size), total: entries.length, page, pages };
}
