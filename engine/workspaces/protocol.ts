// What the front process and an estate's child process say to each other.

import type { Caller } from '../system/caller.ts';
import { Refusal } from '../system/refusal.ts';

/** A child starts empty and is told what to open, so that one can be started ahead of need. */
export interface OpenOrder {
  path: string;
  /** Whether an estate that does not exist yet starts with the demo in it. */
  demo: boolean;
}

/** Inputs and results travel as JSON text, which the doors pass on without parsing it again. */
export type Order = { open: OpenOrder } | { route: string; input: string; caller: Caller };

export type ChildRequest = Order & { id: number };

export type ChildReply = { id: number } & ({ json: string } | { status: number; code: string; message: string });

/** A pipe that nothing is written to. The child reads its end as the death of the front process. */
export const LIFELINE_DESCRIPTOR = 4;

/** Anything thrown that is not a refusal is a fault in the engine: it is logged, and the caller is told so. */
export function asRefusal(thrown: unknown): Refusal {
  if (thrown instanceof Refusal) return thrown;
  console.error(thrown);
  return new Refusal(500, 'internal_error', `The engine failed: ${thrown instanceof Error ? thrown.message : thrown}`);
}
