import type { Plugin } from 'esbuild';

const IMPORTERS = /node_modules[\\/](commander|write-file-atomic)[\\/]/;

/** Every command loads these two libraries, and few reach the Node modules that they require, which take 5 ms. */
export const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:(child_process|crypto)$/ }, ({ path, importer }) =>
      IMPORTERS.test(importer) ? { path, namespace: 'lazy' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `module.exports = new Proxy({}, { get: (_, name) => require(${JSON.stringify(path)})[name] });`,
    }));
  },
};
