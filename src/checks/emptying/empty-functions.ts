import { extname } from 'node:path';
import type { SgNode } from '@ast-grep/napi';
import { groupBy } from '../../core/groups.ts';
import type { Definition, Edit, Language } from './language.ts';
import { neededToLoad } from './needed-to-load.ts';
import { hasSyntaxError } from './syntax.ts';

interface ParsedChange {
  language: Language;
  source: string;
  root: SgNode;
  definitions: Definition[];
  added: Definition[];
}

/**
 * `after`, with the functions that `before` lacks made to return nothing: a test that checks their results fails on
 * it, and one that only calls them passes. Null where there is nothing to empty, or the file cannot be read.
 */
export async function emptyNewFunctions(path: string, before: string | null, after: string): Promise<string | null> {
  const change = await readChange(path, before, after);
  if (!change || change.added.length === 0) return null;
  const { language, source, root, definitions, added } = change;
  const needed = neededToLoad(definitions, language.uses(root));
  const edits = outermost(added.filter((definition) => definition.role !== 'constructor'))
    .filter((definition) => !needed.has(definition))
    .flatMap((definition) => language.empty(definition) ?? []);
  if (edits.length === 0) return null;
  return after.slice(0, after.length - source.length) + applyEdits(source, edits);
}

/** The functions of `after` that `before` lacks, whether they can be emptied or not. */
export async function newFunctions(path: string, before: string | null, after: string): Promise<Definition[]> {
  return outermost((await readChange(path, before, after))?.added ?? []);
}

async function readChange(path: string, before: string | null, after: string): Promise<ParsedChange | null> {
  const language = await languageOf(path);
  if (!language) return null;
  const oldRoot = language.parse(withoutBom(before ?? ''));
  const source = withoutBom(after);
  const root = language.parse(source);
  if (hasSyntaxError(root) || hasSyntaxError(oldRoot)) return null;
  const definitions = language.definitions(root);
  return { language, source, root, definitions, added: newSince(language.definitions(oldRoot), definitions) };
}

async function languageOf(path: string): Promise<Language | null> {
  const extension = extname(path).toLowerCase();
  if (extension === '.py') return (await import('./python.ts')).loadPython();
  if (/^\.(?:[cm]?[jt]s|[jt]sx)$/.test(extension)) return (await import('./javascript.ts')).loadJavaScript(extension);
  return null;
}

function withoutBom(text: string): string {
  return text.replace(/^\ufeff/, '');
}

function newSince(old: Definition[], current: Definition[]): Definition[] {
  const oldByKey = byKey(old);
  const existing = new Set<Definition>();
  for (const [key, namesakes] of byKey(current)) {
    const earlier = oldByKey.get(key) ?? [];
    const earlierTexts = new Set(earlier.map(({ node }) => node.text()));
    // Where several share a name, the unchanged ones are the old ones, and after them the first.
    const changed = ({ node }: Definition): number => Number(!earlierTexts.has(node.text()));
    const oldestFirst = namesakes.toSorted((a, b) => changed(a) - changed(b));
    for (const definition of oldestFirst.slice(0, earlier.length)) existing.add(definition);
  }
  return current.filter((definition) => definition.names.length > 0 && !existing.has(definition));
}

function byKey(definitions: Definition[]): Map<string, Definition[]> {
  return groupBy(definitions, ({ owners, names, variant }) =>
    names.map((name) => JSON.stringify([owners, name, variant])),
  );
}

/** What stands inside a new function is emptied, or kept, with it. */
function outermost(definitions: Definition[]): Definition[] {
  let reached = 0;
  return definitions.filter(({ node }) => {
    const { start, end } = node.range();
    if (start.index < reached) return false;
    reached = end.index;
    return true;
  });
}

function applyEdits(source: string, edits: Edit[]): string {
  let edited = '';
  let position = 0;
  for (const { start, end, text } of edits) {
    edited += source.slice(position, start) + text;
    position = end;
  }
  return edited + source.slice(position);
}
