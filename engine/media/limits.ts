// The size of source tree that one build takes. docs/building.md states these.

import { Refusal } from '../system/refusal.ts';

export const TREE_LIMITS = {
  files: 20_000,
  /** Of the files that are read; others are only listed. */
  totalBytes: 256 * 1024 * 1024,
  sourceBytes: 4 * 1024 * 1024,
  pathLength: 1024,
  /** Files that each refer to the next. */
  referenceDepth: 100,
};

export function tooLarge(limit: number, what: string): Refusal {
  return new Refusal(413, 'tree_too_large', `A source tree may have at most ${limit} ${what}.`);
}
