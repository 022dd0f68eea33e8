import { basename } from 'node:path';
import { build } from 'esbuild';
import { packageFile } from '../system/installation.ts';

/** The page's files, by name. */
export async function bundlePage(): Promise<Map<string, string>> {
  const source = (name: string): string => packageFile('src', 'web', 'page', name);
  const { outputFiles } = await build({
    entryPoints: {
      index: source('index.html'),
      page: source('main.tsx'),
      styles: source('styles/all.css'),
      icon: source('icon.svg'),
    },
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'page',
    format: 'esm',
    bundle: true,
    minify: true,
    write: false,
  });
  return new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
}
