// How much a credential may do.

import type { Caller } from '../system/caller.ts';

/** Narrowest first: `*READ` looks, `*RUN` also runs and writes as its user, `*ALL` also administers. */
export const CEILINGS = ['*READ', '*RUN', '*ALL'] as const;
export type Ceiling = (typeof CEILINGS)[number];

/** A caller whose credential has been checked. */
export interface Principal extends Caller {
  ceiling: Ceiling;
}

export function permits(held: Ceiling, needed: Ceiling): boolean {
  return CEILINGS.indexOf(held) >= CEILINGS.indexOf(needed);
}
