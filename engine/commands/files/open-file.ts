// OPNDBF and CLOF: an open that CL holds, for the programs that it calls to share.

import type { OpenDatabaseFile } from '../../runtime/files/data-path.ts';
import { openDatabaseFile } from '../../runtime/files/database-file.ts';
import type { CommandDefinition } from '../../system/commands/definition.ts';
import { Fault } from '../../values/fault.ts';
import { defineCommand } from '../command.ts';
import { choice, name, optional, qualifiedName, withDefault, yesNo } from '../parameters.ts';
import { SEQONLY } from './override.ts';

class HeldFiles {
  readonly byId = new Map<string, OpenDatabaseFile>();
}

const OPNDBF = defineCommand({
  name: 'OPNDBF',
  summary: 'Opens a database file, for programs to share.',
  positional: 'FILE OPTION MBR',
  parameters: {
    FILE: qualifiedName(),
    OPTION: choice('*INP', '*OUT', '*ALL'),
    MBR: withDefault(name('*FIRST', '*LAST'), '*FIRST'),
    OPNID: withDefault(name('*FILE'), '*FILE'),
    ACCPTH: withDefault(choice('*FILE', '*ARRIVAL'), '*FILE'),
    SEQONLY,
    COMMIT: yesNo(false),
    OPNSCOPE: optional(choice('*ACTGRPDFN', '*ACTGRP', '*JOB')),
    TYPE: optional(choice('*NORMAL', '*PERM')),
  },
  unsupported: 'DUPKEYCHK',
  run(job, { FILE, OPTION, MBR, OPNID, ACCPTH, COMMIT, OPNSCOPE, TYPE }) {
    const { byId } = job.attached(HeldFiles);
    const id = OPNID === '*FILE' ? FILE.name : OPNID;
    if (byId.get(id)?.closed === false) throw new Fault('CPF4174', '', '', '', id);
    const all = OPTION === '*ALL';
    const access = { input: OPTION !== '*OUT', output: OPTION !== '*INP', update: all, delete: all };
    // Nothing is read or written through this open itself.
    const area = { bytes: Buffer.alloc(0), offset: 0 };
    const jobScope = OPNSCOPE === '*JOB';
    const options = { keyed: ACCPTH === '*FILE', commit: COMMIT, jobScope, permanent: jobScope || TYPE === '*PERM' };
    byId.set(
      id,
      openDatabaseFile(job, { ...FILE, member: MBR, ...access, ...options, areas: { record: area, key: area } }),
    );
  },
});

const CLOF = defineCommand({
  name: 'CLOF',
  summary: 'Closes a file that OPNDBF opened.',
  positional: 'OPNID',
  parameters: { OPNID: name() },
  run(job, { OPNID }) {
    const { byId } = job.attached(HeldFiles);
    const file = byId.get(OPNID);
    if (!file || file.closed) throw new Fault('CPF4520', '', '', '', OPNID);
    file.close();
    byId.delete(OPNID);
  },
});

export const OPEN_COMMANDS: CommandDefinition[] = [CLOF, OPNDBF];
