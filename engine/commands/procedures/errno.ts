// The C runtime's error numbers. The numbers are IBM's and the wording is ours.

import { CommandGap } from '../../system/commands/syntax.ts';
import type { Job } from '../../system/job.ts';
import { Pointer, Space } from '../../values/storage.ts';
import { defineProcedure, INT, stringPointer } from './procedure.ts';

const ERRORS = {
  EINVAL: [3021, 'A parameter has a value that is not valid.'],
  ENOENT: [3025, 'There is no such file or directory.'],
} as const;

class Errno {
  readonly space = new Space(4);
}

/** Sets errno, and gives the -1 that the function then returns. */
export function failWith(job: Job, name: keyof typeof ERRORS): number {
  job.attached(Errno).space.bytes.writeInt32BE(ERRORS[name][0]);
  return -1;
}

const errno = defineProcedure({
  name: '__errno',
  parameters: [],
  returns: 'pointer',
  run: (job) => new Pointer(job.attached(Errno).space, 0),
});

const strerror = defineProcedure({
  name: 'strerror',
  parameters: [INT],
  returns: 'pointer',
  run(_, [number]) {
    const text = number === 0 ? 'No error has occurred.' : Object.values(ERRORS).find(([each]) => each === number)?.[1];
    if (!text) throw new CommandGap(`for error ${number}`);
    return stringPointer(text);
  },
});

export const errnoProcedures = [errno, strerror];
