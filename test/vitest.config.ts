import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    root: fileURLToPath(new URL('..', import.meta.url)),
    globalSetup: 'test/support/build.ts',
    maxWorkers: '100%',
    projects: [
      { test: { ...shared, name: 'core', include: ['test/**/*.test.ts'], exclude: ['test/outside/**'] } },
      { test: { ...shared, name: 'outside', include: ['test/outside/**/*.test.ts'] } },
    ],
  },
});
