// The functions by which a program learns why a C function failed.

import { CommandGap } from '../../system/commands/syntax.ts';
import { Pointer } from '../../values/storage.ts';
import { ERRORS, Errno } from './call-error.ts';
import { defineProcedure, INT, stringPointer } from './procedure.ts';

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
