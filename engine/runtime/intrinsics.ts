// The functions that front ends may call from compiled code. Names are unique across all the tables.

import { callProcedure, pointerTo } from './procedures.ts';
import type { Binding } from './link.ts';
import type { Pointer } from '../values/storage.ts';
import { absolute } from '../values/decimal.ts';
import { decimalToFloat, floatToDecimal, toShortFloat } from '../values/floats.ts';
import { fitText, trimText } from '../values/text.ts';
import { callProgram } from './calls.ts';
import { CL_IMMEDIATE, CL_WAITING } from './cl/intrinsics.ts';
import { offsetPointer, pointerDistance } from './pointers.ts';
import { RPG_IMMEDIATE, RPG_WAITING } from './rpg/intrinsics.ts';

const IMMEDIATE = {
  ...CL_IMMEDIATE,
  ...RPG_IMMEDIATE,
  absolute,
  decimalToFloat,
  fitText,
  floatToDecimal,
  imported: (binding: Binding, name: string): Pointer => binding.imported(name),
  offsetPointer,
  pointerDistance,
  pointerTo,
  toShortFloat,
  trimText,
};

/** Each returns either Steps for the job to run or, when it need not wait, a result that is not an object. */
const WAITING = {
  ...CL_WAITING,
  ...RPG_WAITING,
  callProcedure,
  callProgram,
};

export const INTRINSICS = { ...IMMEDIATE, ...WAITING };

export type IntrinsicName = keyof typeof INTRINSICS;

export function isWaiting(name: IntrinsicName): boolean {
  return name in WAITING;
}
