// What sets an ILE CL program apart on the call stack: its entry procedure, and the procedures that it is bound to.

import type { Frame } from '../../system/call-stack.ts';
import type { Job } from '../../system/job.ts';
import type { Pointer } from '../../values/storage.ts';
import type { Binding } from '../link.ts';

const bindings = new WeakMap<Frame, Binding>();

export function clEnterProcedure({ frame }: Job, binding: Binding): void {
  frame.entryProcedure = '_CL_PEP';
  bindings.set(frame, binding);
}

/** Undefined unless an ILE CL program is running. */
export function importedProcedure({ frame }: Job, name: string): Pointer | undefined {
  return bindings.get(frame)?.imported(name);
}
