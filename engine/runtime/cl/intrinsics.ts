// What compiled CL calls.

import { clCommand, clUnsupported } from './commands.ts';
import { clCloseFile, clCloseFiles, clReceiveRecord } from './files.ts';
import { clHandle, clRequireParameters, clWatch } from './monitors.ts';
import { clEnterProcedure } from './procedures.ts';
import * as values from './values.ts';

export const CL_IMMEDIATE = {
  ...values,
  clCloseFile,
  clCloseFiles,
  clReceiveRecord,
  clRequireParameters,
  clUnsupported,
  clEnterProcedure,
  clWatch,
};

export const CL_WAITING = { clCommand, clHandle };
