import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path: string): string => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default defineConfig({
  cacheDir: '.cache/vite',
  resolve: {
    alias: [
      { find: /^vacant-network$/, replacement: source('index.ts') },
      { find: /^vacant-network\/testing$/, replacement: source('testing/index.ts') },
    ],
  },
  test: {
    include: ['test/**/*.test.ts', 'examples/**/*.test.*'],
    globalSetup: 'test/support/build-first.ts',
    // Many tests start processes of their own, and must hold on a loaded machine.
    maxWorkers: 2,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
