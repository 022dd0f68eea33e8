import { readdirSync, readFileSync } from 'node:fs';

/** The page's files, by name: as the build left them or, when we run from the source, bundled on the spot. */
export async function loadAssets(): Promise<Map<string, string>> {
  if (import.meta.url.endsWith('.ts')) return (await import('./bundling.ts')).bundlePage();
  const folder = new URL('page/', import.meta.url);
  return new Map(readdirSync(folder).map((name) => [name, readFileSync(new URL(name, folder), 'utf8')]));
}

export function pageHtml(token: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Constellation</title>
<link rel="icon" href="/icon.svg?token=${token}">
<link rel="stylesheet" href="/styles.css?token=${token}">
<script type="module" src="/page.js?token=${token}"></script>
<body><noscript>The board needs JavaScript. In a terminal, run: constellation status</noscript></body>
</html>
`;
}
