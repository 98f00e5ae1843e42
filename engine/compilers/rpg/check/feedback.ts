// The positions of the program status and file information structures that have names, and those that are filled.

import { charType, zonedType } from '../../../values/data-type.ts';
import type { Shape, StructureType } from './model.ts';
import { totalSize } from './types.ts';

type Positions = Record<string, (Shape & { offset: number }) | undefined>;

const STATUS = { offset: 10, type: zonedType(5, 0) };

export const PROGRAM_POSITIONS: Positions = {
  '*PROC': { offset: 0, type: charType(10) },
  '*STATUS': STATUS,
  '*ROUTINE': { offset: 28, type: charType(8) },
  '*PARMS': { offset: 36, type: zonedType(3, 0) },
};

export const FILE_POSITIONS: Positions = {
  '*FILE': { offset: 0, type: charType(8) },
  '*STATUS': STATUS,
  '*OPCODE': { offset: 15, type: charType(6) },
  '*ROUTINE': { offset: 21, type: charType(8) },
  '*RECORD': { offset: 37, type: charType(8) },
  '*SIZE': { offset: 66, type: zonedType(4, 0) },
  '*INP': { offset: 70, type: zonedType(2, 0) },
  '*OUT': { offset: 72, type: zonedType(2, 0) },
  '*MODE': { offset: 74, type: zonedType(2, 0) },
};

/** Marks the subfields that lie wholly outside the `filled` ranges, so that using one is an error and not blanks. */
export function markUnfilled(type: StructureType, filled: readonly (readonly [number, number])[], what: string): void {
  for (const subfield of type.subfields.values()) {
    const [from, to] = [subfield.offset + 1, subfield.offset + totalSize(subfield)];
    if (!filled.some(([first, last]) => from <= last && to >= first))
      subfield.unsupported = `Position ${from} of the ${what}`;
  }
}
