// The system APIs: programs in QSYS that the engine itself supplies. The program loader consults this list.

import type { Program } from '../system/programs.ts';
import { QCMDEXC } from './general/programs.ts';

export const APIS: readonly Program[] = [QCMDEXC];
