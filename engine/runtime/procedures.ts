// Bound calls between modules, and procedure pointers. A procedure is the space that such a pointer addresses.

import type { Job } from '../system/job.ts';
import type { BoundValue, CallShape, ParameterShape, SystemProcedure } from '../system/procedures.ts';
import type { Steps } from '../system/steps.ts';
import { Fault } from '../values/fault.ts';
import { Pointer, Space } from '../values/storage.ts';

type Call = SystemProcedure['call'];

class Procedure extends Space {
  constructor(readonly call: Call) {
    super(1);
  }
}

export function procedurePointer(call: Call): Pointer {
  return new Pointer(new Procedure(call), 0);
}

export function callProcedure(job: Job, pointer: Pointer | null, parameters: BoundValue[], shape: CallShape): Steps<BoundValue | undefined> {
  if (!(pointer?.space instanceof Procedure)) throw new Fault('MCH3601');
  return pointer.space.call(job, parameters, shape);
}

/** What travels: a reference is a pointer passed by value. */
function travelling(parameter: ParameterShape | undefined): string {
  return JSON.stringify(parameter?.byValue ? parameter.type : { kind: 'pointer' });
}

/** The machine would take the bits as they come. Values here are not bits, so a difference cannot be allowed. */
function agrees(given: CallShape, own: CallShape): boolean {
  const isReturnable = !given.returns || JSON.stringify(given.returns) === JSON.stringify(own.returns);
  return isReturnable && given.parameters.every((parameter, index) => index >= own.parameters.length || travelling(parameter) === travelling(own.parameters[index]));
}

type Routine = (parameters: readonly BoundValue[]) => unknown;

const pointers = new WeakMap<Routine, Pointer>();

/** The pointer to a compiled procedure, which is the same each time. */
export function pointerTo(routine: Routine, own: CallShape, name: string): Pointer {
  let pointer = pointers.get(routine);
  if (!pointer) {
    const waits = routine.constructor.name === 'GeneratorFunction';
    let checked: CallShape | undefined;
    pointer = procedurePointer(function* (job, parameters, shape) {
      if (shape !== checked && !agrees(shape, own)) throw job.unsupported(`Calling ${name} through a prototype that passes values differently`);
      checked = shape;
      const result = routine(parameters);
      return (waits ? yield* (result as Steps<unknown>) : result) as BoundValue | undefined;
    });
    pointers.set(routine, pointer);
  }
  return pointer;
}
