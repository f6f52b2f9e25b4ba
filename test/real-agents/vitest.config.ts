import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.ts';

export default defineConfig({
  ...base,
  test: { ...base.test, testTimeout: 300_000, include: ['test/real-agents/*.real.ts'] },
});
