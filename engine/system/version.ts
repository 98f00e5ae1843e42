// Which build of the engine this is.

import { randomUUID } from 'node:crypto';

declare const BUNDLED_ENGINE_VERSION: string | undefined;

/**
 * Changes whenever the engine's sources do, so generated JavaScript can be cached under it.
 * Run straight from source, each process is a version of its own and trusts no earlier cache.
 */
export const ENGINE_VERSION: string =
  typeof BUNDLED_ENGINE_VERSION === 'string' ? BUNDLED_ENGINE_VERSION : randomUUID();
