// Decides where each variable lives: in a JavaScript variable (a register) or at an offset in a byte space.

import { byteLength } from '../../values/data-type.ts';
import type { Module, Place, Routine, StoredType, Variable } from './ir.ts';
import { type Node, visit } from './walk.ts';

export type Home = { register: string; type: StoredType } | { automatic: boolean; offset: number };

export interface Allocation {
  homes: Map<Variable, Home>;
  staticSize: number;
  automaticSizes: Map<Routine, number>;
}

export function routinesOf(module: Module): Routine[] {
  return [module.entry, ...module.procedures];
}

export function bodiesOf(routine: Routine): Node[] {
  return [routine, ...routine.subroutines].flatMap(({ body }) => body);
}

function sameType(first: StoredType, second: StoredType): boolean {
  return first === second || Object.entries(first).every(([key, value]) => Reflect.get(second, key) === value);
}

/** For each variable in use: its one type if nothing can observe its bytes, else null. */
function findRegisters(module: Module): Map<Variable, StoredType | null> {
  const types = new Map<Variable, StoredType | null>();
  function note({ base, offset, index, type }: Place, asValue: boolean): void {
    if (base.kind !== 'variable') return;
    const { variable } = base;
    const known = types.get(variable);
    const whole = asValue && !variable.pinned && offset === 0 && !index && byteLength(type) === variable.size;
    types.set(variable, whole && known !== null && sameType(known ?? type, type) ? type : null);
  }
  visit(routinesOf(module).flatMap(bodiesOf), (node) => {
    if (node.kind === 'load' || node.kind === 'store') note(node.place, true);
    else if (node.kind === 'address') note(node.place, false);
    else if (node.kind === 'copy') for (const place of [node.to, node.from]) note(place, false);
  });
  return types;
}

/**
 * With `registers` off, the variables that could be registers are stored in bytes, but after all the others.
 * So the layout that a program can observe, by running off the end of a parameter, is the same either way.
 */
export function allocate(module: Module, registers: boolean, slack: number): Allocation {
  const types = findRegisters(module);
  const homes = new Map<Variable, Home>();

  function layOut(variables: Variable[], automatic: boolean): number {
    let size = 0;
    const place = (variable: Variable): void => {
      homes.set(variable, { automatic, offset: size });
      size += variable.size;
    };
    const hidden = variables.filter((variable) => types.get(variable));
    for (const variable of variables) if (variable.pinned || types.get(variable) === null) place(variable);
    if (size > 0) size += slack;
    for (const variable of hidden) {
      if (registers) homes.set(variable, { register: `v${homes.size}`, type: types.get(variable) as StoredType });
      else place(variable);
    }
    return size;
  }

  const staticSize = layOut(module.variables, false);
  const automaticSizes = new Map(routinesOf(module).map((routine) => [routine, layOut(routine.variables, true)]));
  return { homes, staticSize, automaticSizes };
}
