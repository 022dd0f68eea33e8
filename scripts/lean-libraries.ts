import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

const IMPORTERS = /node_modules[\\/](commander|write-file-atomic)[\\/]/;

/** Keeps libraries from loading, at their own start, what we never use. */
export const leanLibraries: Plugin = {
  name: 'lean-libraries',
  setup(build) {
    // Every command loads these two, and few reach the Node modules that they require, which take 5 ms.
    build.onResolve({ filter: /^node:(child_process|crypto)$/ }, ({ path, importer }) =>
      IMPORTERS.test(importer) ? { path, namespace: 'lazy' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `module.exports = new Proxy({}, { get: (_, name) => require(${JSON.stringify(path)})[name] });`,
    }));
    // gray-matter's YAML reader looks for a JavaScript parser, for a type that it never turns on. That takes 8 ms.
    build.onLoad({ filter: /js-yaml[\\/]type[\\/]js[\\/]function\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("_require('esprima')", 'undefined'),
    }));
  },
};
