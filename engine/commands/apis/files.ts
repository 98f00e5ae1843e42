// The APIs that describe database files: their members, record formats, fields and dependent files.

import { overridden } from '../../runtime/files/database-file.ts';
import { CommandGap } from '../../system/commands/syntax.ts';
import { asDatabaseFile, type DatabaseFile, dependentFiles, isSourceFile } from '../../system/database-files.ts';
import type { Job } from '../../system/job.ts';
import { type Member, Members } from '../../system/members.ts';
import { matchesName } from '../../system/names.ts';
import { DEFAULT_CCSID } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import type { QualifiedName, RecordFormat } from '../../values/layout.ts';
import { recordCounts } from '../files/member-description.ts';
import { requireObject } from '../general/object-descriptions.ts';
import { defineApi } from './api.ts';
import { describeField } from './fields.ts';
import {
  binary,
  byMachineOrder,
  char,
  fillReceiver,
  flag,
  type Layout,
  qualified,
  reserved,
  stamp,
  UNKNOWN_BINARY,
  unknown,
} from './layout.ts';
import { requireSpace, writeList } from './list.ts';
import { area, ERROR_CODE, format, INTEGER, oneOf, QUALIFIED, text } from './parameters.ts';

const OVERRIDE = oneOf(1, 'CPF3C25', '0', '1');
const CCSID = binary(DEFAULT_CCSID);

/** `member` is the one that an override names. */
function requireFile(job: Job, name: QualifiedName, override = '0'): DatabaseFile & { member?: string } {
  const wanted = override === '1' ? overridden(job, name.name, name.library) : { ...name, member: undefined };
  const object = requireObject(job, wanted, '*FILE');
  const file = asDatabaseFile(job.estate, object);
  if (!file) throw new CommandGap('for a device file');
  return { ...file, member: wanted.member };
}

export function requireMember(job: Job, { object }: DatabaseFile, name: string): Member {
  const members = job.estate.attached(Members);
  const member = members.find(object, name);
  if (member) return member;
  throw new Fault(members.count(object) > 0 ? 'CPF3C27' : 'CPF3C26', object.name, object.library, name);
}

function memberSummary({ description }: DatabaseFile, member: Member): Layout {
  return {
    sourceType: char(10, member.type),
    created: stamp(member.created),
    sourceChanged: isSourceFile(description) ? stamp(member.changed) : char(13),
    text: char(50, member.text),
  };
}

const QUSLMBR = defineApi({
  name: 'QUSLMBR',
  summary: 'Lists the members of a database file.',
  parameters: {
    space: QUALIFIED,
    format: format('MBRL0100', 'MBRL0200'),
    file: QUALIFIED,
    member: text(10),
    override: OVERRIDE,
  },
  optional: { error: ERROR_CODE },
  run(job, { space, format, file: name, member, override }) {
    const target = requireSpace(job, space);
    const file = requireFile(job, name, override);
    const { object, description } = file;
    const all = job.estate.attached(Members).list(object);
    const wanted = all.filter((each) => member === '*ALL' || matchesName(member, each.name));
    if (wanted.length === 0 && !member.includes('*')) requireMember(job, file, member);
    writeList(job, target, {
      format,
      input: {
        space: qualified(space),
        format: char(8, format),
        file: qualified(name),
        member: char(10, member),
        override: char(1, override),
      },
      header: {
        file: qualified(object),
        attribute: char(10, object.attribute),
        text: char(50, object.text),
        members: binary(all.length),
        isSource: flag(isSourceFile(description)),
        reserved: reserved(3),
        ccsid: CCSID,
      },
      items: byMachineOrder(wanted, (each) => each.name),
      entry: (each) => ({
        name: char(10, each.name),
        ...(format === 'MBRL0200' && { ...memberSummary(file, each), ccsid: CCSID }),
      }),
    });
  },
});

function memberContents(job: Job, file: DatabaseFile, member: Member): Layout {
  const isLogical = file.description.kind === 'logical';
  const { current, deleted } = recordCounts(job, file, member);
  return {
    isRemote: flag(false),
    isLogical: flag(isLogical),
    sharesOpenPath: flag(job.estate.attached(Members).isShared(member)),
    reserved: reserved(2),
    records: binary(current),
    deletedRecords: binary(deleted),
    dataSpaceSize: UNKNOWN_BINARY,
    accessPathSize: UNKNOWN_BINARY,
    basedOnMembers: binary(job.estate.attached(Members).parts(member).length),
    changeDate: unknown(13),
    savedRestoredAndExpires: char(39),
    daysUsed: UNKNOWN_BINARY,
    lastUsedDate: unknown(7),
    resetDate: char(7),
    padding: reserved(2),
    sizeMultipliers: binary(1) + binary(1),
    ccsid: CCSID,
    additionalInformation: reserved(8),
  };
}

const QUSRMBRD = defineApi({
  name: 'QUSRMBRD',
  summary: "Retrieves a member's description.",
  parameters: {
    receiver: area(),
    length: INTEGER,
    format: format('MBRD0100', 'MBRD0200'),
    file: QUALIFIED,
    member: text(10),
    override: OVERRIDE,
  },
  optional: { error: ERROR_CODE },
  longest: 8,
  run(job, { receiver, length, format, file: name, member: memberName, override }) {
    const file = requireFile(job, name, override);
    const member = requireMember(job, file, file.member ?? memberName);
    fillReceiver(job, receiver, length, {
      file: qualified(file.object),
      member: char(10, member.name),
      attribute: char(10, file.object.attribute),
      ...memberSummary(file, member),
      isSource: flag(isSourceFile(file.description)),
      ...(format === 'MBRD0200' && memberContents(job, file, member)),
    });
  },
});

const QUSLRCD = defineApi({
  name: 'QUSLRCD',
  summary: 'Lists the record formats of a database file.',
  parameters: { space: QUALIFIED, format: format('RCDL0100', 'RCDL0200'), file: QUALIFIED, override: OVERRIDE },
  optional: { error: ERROR_CODE },
  run(job, { space, format, file, override }) {
    const target = requireSpace(job, space);
    const { object, description } = requireFile(job, file, override);
    writeList<RecordFormat>(job, target, {
      format,
      input: { space: qualified(space), format: char(8, format), file: qualified(file), override: char(1, override) },
      header: {
        file: qualified(object),
        type: char(10, object.attribute),
        text: char(50, object.text),
        ccsid: CCSID,
        created: stamp(object.created),
      },
      items: description.formats,
      entry: (record) => ({
        name: char(10, record.name),
        ...(format === 'RCDL0200' && {
          levelId: char(13, record.levelId) + reserved(1),
          length: binary(record.length),
          fields: binary(record.fields.length),
          text: char(50, record.text) + reserved(2),
          ccsid: CCSID,
        }),
      }),
    });
  },
});

const QUSLFLD = defineApi({
  name: 'QUSLFLD',
  summary: 'Lists the fields of a record format of a database file.',
  parameters: { space: QUALIFIED, format: format('FLDL0100'), file: QUALIFIED, record: text(10), override: OVERRIDE },
  optional: { error: ERROR_CODE },
  run(job, { space, format, file, record: name, override }) {
    const target = requireSpace(job, space);
    const { object, description } = requireFile(job, file, override);
    const record = description.formats.find((each) => name === '*FIRST' || name === each.name);
    if (!record) throw new Fault('CPF3C28', object.name, object.library, name);
    const types = record.fields.map(({ type }) => type);
    writeList(job, target, {
      format,
      input: {
        space: qualified(space),
        format: char(8, format),
        file: qualified(file),
        record: char(10, name),
        override: char(1, override),
      },
      header: {
        file: qualified(object),
        type: char(10, object.attribute),
        record: char(10, record.name),
        length: binary(record.length),
        levelId: char(13, record.levelId),
        text: char(50, record.text) + reserved(1),
        ccsid: CCSID,
        hasVarying: flag(types.some((type) => 'prefix' in type && type.prefix > 0)),
        hasGraphic: flag(types.some(({ kind }) => kind === 'graphic' || kind === 'ucs2')),
        hasDates: flag(types.some(({ kind }) => /^(date|time)/.test(kind))),
        hasNulls: flag(record.fields.some(({ nullable }) => nullable)),
      },
      items: record.fields,
      entry: describeField,
    });
  },
});

const QDBLDBR = defineApi({
  name: 'QDBLDBR',
  summary: 'Lists the logical files over a file.',
  parameters: {
    space: QUALIFIED,
    format: format('DBRL0100'),
    file: QUALIFIED,
    member: text(10),
    record: text(10),
    error: ERROR_CODE,
  },
  run(job, { space, format, file, member, record }) {
    const target = requireSpace(job, space);
    if (file.name.includes('*') || ['*ALL', '*ALLUSR'].includes(file.library))
      throw new CommandGap('for several files');
    const { object } = requireFile(job, file);
    const dependents = dependentFiles(job.estate, object);
    writeList(job, target, {
      format,
      input: {
        space: qualified(space),
        format: char(8, format),
        file: qualified(file),
        member: char(10, member),
        record: char(10, record),
      },
      // A file with no dependents still gets an entry.
      items: dependents.length > 0 ? dependents : [{ name: '*NONE', library: '' }],
      entry: (dependent) => ({
        file: qualified(object),
        dependent: qualified(dependent),
        dependency: char(1, dependent.library && 'D') + reserved(3),
        joinReference: binary(0),
        constraint: char(10) + binary(0) + char(258),
      }),
    });
  },
});

export const fileApis = [QUSLMBR, QUSRMBRD, QUSLRCD, QUSLFLD, QDBLDBR];
