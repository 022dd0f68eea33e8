import { readdirSync, readFileSync } from 'node:fs';

/** The page's files, by name: as the build left them or, when we run from the source, bundled on the spot. */
export async function loadAssets(): Promise<Map<string, string>> {
  if (import.meta.url.endsWith('.ts')) return (await import('./bundling.ts')).bundlePage();
  const folder = new URL('page/', import.meta.url);
  return new Map(readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder), 'utf8')]));
}
