// The procedures that every program can bind to without naming a service program.

import type { SystemProcedure } from '../system/procedures.ts';

export const SYSTEM_PROCEDURES: SystemProcedure[] = [];
