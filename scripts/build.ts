import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, transform } from 'esbuild';
import { bundlePage } from '../src/web/bundling.ts';
import { leanLibraries } from './lean-libraries.ts';

// Node starts CommonJS sooner than ES modules, but esbuild splits only the latter into chunks.
// So the bundle is split first, and each chunk is then turned into CommonJS for scripts/launcher.ts to load.

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, process.argv[2] ?? 'dist');
const common = { platform: 'node', target: 'node20', minify: true } as const;

const { outputFiles } = await build({
  ...common,
  entryPoints: [join(root, 'scripts', 'board.ts')],
  entryNames: 'entry-[hash]',
  outdir: dist,
  outExtension: { '.js': '.cjs' },
  format: 'esm',
  bundle: true,
  splitting: true,
  write: false,
  mainFields: ['module', 'main'],
  plugins: [leanLibraries],
  external: ['@ast-grep/*', 'libsql', 'esbuild'],
});

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist, { recursive: true });
for (const { path, text } of outputFiles) {
  const ownUrl = text.includes('import.meta.url')
    ? 'const ownUrl=require("node:url").pathToFileURL(__filename).href;'
    : '';
  const { code } = await transform(text, {
    ...common,
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'ownUrl' },
  });
  writeFileSync(path, `"use strict";${ownUrl}${code}`);
}

mkdirSync(join(dist, 'page'));
for (const [name, content] of await bundlePage()) writeFileSync(join(dist, 'page', name), content);

const entry = outputFiles.map(({ path }) => basename(path)).find((name) => name.startsWith('entry-'));
const bin = join(dist, 'board.cjs');
await build({
  ...common,
  entryPoints: [join(root, 'scripts', 'launcher.ts')],
  outfile: bin,
  format: 'cjs',
  banner: { js: '#!/usr/bin/env node' },
  define: { ENTRY_CHUNK: JSON.stringify(`./${entry}`) },
});
chmodSync(bin, 0o755);
