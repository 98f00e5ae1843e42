// What compiled CL calls.

import { clCommand, clUnsupported } from './commands.ts';
import { clCloseFile, clCloseFiles, clReceiveRecord } from './files.ts';
import { clHandle, clRequireParameters } from './monitors.ts';
import * as values from './values.ts';

export const CL_IMMEDIATE = {
  ...values,
  clCloseFile,
  clCloseFiles,
  clReceiveRecord,
  clRequireParameters,
  clUnsupported,
};

export const CL_WAITING = { clCommand, clHandle };
