import { defineConfig } from 'vitest/config';

// Generous limits: they only catch a hang, and no test asserts on time.
const limits = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 60_000 } } };

export default defineConfig({
  test: {
    globalSetup: 'test/support/global-setup.ts',
    projects: [
      { test: { name: 'product', include: ['test/**/*.test.ts'], exclude: ['test/peers/**'], ...limits } },
      { test: { name: 'peers', include: ['test/peers/**/*.test.ts'], ...limits } },
    ],
  },
});
