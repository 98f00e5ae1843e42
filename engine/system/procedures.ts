// Bound calls: what passes between procedures of different modules, or to one of the system's own.

import type { DataType } from '../values/data-type.ts';
import type { Scaled } from '../values/decimal.ts';
import type { Pointer } from '../values/storage.ts';
import type { Job } from './job.ts';
import type { Steps } from './steps.ts';

/**
 * A parameter passed by reference is a pointer, or null if it is omitted. One passed by value, and a result, is a
 * scaled integer, a float, a pointer, or the text of its bytes, as its type in the `CallShape` says.
 */
export type BoundValue = Pointer | null | Scaled | string;

export interface ParameterShape {
  byValue: boolean;
  /** By reference, it is that of the argument itself, so it also serves as the operational descriptor. */
  type: DataType;
}

/** How a caller's prototype, or a procedure's own interface, passes its parameters and its result. */
export interface CallShape {
  parameters: ParameterShape[];
  returns?: DataType;
}

/** A procedure that every program can bind to, such as a CEE API or a function of the C runtime. */
export interface SystemProcedure {
  /** Letter case counts. */
  name: string;
  /** Set if the name is that of a field, which a module imports. */
  field?(job: Job): Pointer;
  /** Runs with its caller in `job.frame`. Its result must be of the type that `shape` asks for, if any. */
  call(job: Job, parameters: readonly BoundValue[], shape: CallShape): Steps<BoundValue | undefined>;
}
