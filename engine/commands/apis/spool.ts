// The API that lists spooled files.

import { CommandGap } from '../../system/commands/syntax.ts';
import type { SpooledFile } from '../../system/spool.ts';
import type { ByteString } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import { defineApi } from './api.ts';
import { findJob, internalId } from './jobs.ts';
import { binary, char, jobName, type Layout, qualified, reserved, unknown } from './layout.ts';
import { keyedField, requireSpace, writeList } from './list.ts';
import { area, ERROR_CODE, format, INTEGER, JOB_NAME, type JobName, QUALIFIED, text } from './parameters.ts';

interface Listed {
  owner: JobName;
  file: SpooledFile;
}

/** No file has any other form type. */
const FORM_TYPE = '*STD';
const MAX_KEYS = 50;

function fileId({ file }: Listed): ByteString {
  return char(16, `${file.job}${file.number}`);
}

const KEYS: Record<number, ((listed: Listed) => ByteString | number) | undefined> = {
  201: ({ file }) => char(10, file.name),
  202: ({ owner }) => char(10, owner.name),
  203: ({ owner }) => char(10, owner.user),
  204: ({ owner }) => char(6, owner.number),
  205: ({ file }) => file.number,
  209: ({ file }) => char(10, file.userData),
  214: () => char(10, FORM_TYPE),
  218: ({ owner }) => internalId(owner),
  219: fileId,
};

function summary(listed: Listed): Layout {
  return {
    user: char(10, listed.owner.user),
    outputQueue: unknown(20),
    formType: char(10, FORM_TYPE),
    userData: char(10, listed.file.userData),
    internalJobId: internalId(listed.owner),
    internalFileId: fileId(listed),
    reserved: reserved(2),
    storagePool: binary(1),
  };
}

export const QUSLSPL = defineApi({
  name: 'QUSLSPL',
  summary: 'Lists spooled files.',
  parameters: {
    space: QUALIFIED,
    format: format('SPLF0100', 'SPLF0200'),
    user: text(10),
    queue: QUALIFIED,
    formType: text(10),
    userData: text(10),
  },
  optional: { error: ERROR_CODE, job: JOB_NAME, keyList: area(), keyCount: INTEGER },
  groups: [1, 3],
  longest: 16,
  run(job, { space, format, user, queue, formType, userData, job: named, keyList, keyCount = 0 }) {
    const { jobs, spool } = job.estate;
    const target = requireSpace(job, space);
    if (!['', '*ALL'].includes(queue.name)) throw new CommandGap('for one output queue');
    if (keyCount < 0 || keyCount > MAX_KEYS) throw new Fault('CPF1866', keyCount);
    const keys = Array.from({ length: keyCount }, (_, index) => keyList?.integer(index * 4) ?? 0);
    const readers = keys.map((key) => {
      const read = KEYS[key];
      if (!read) throw new CommandGap(`key ${key}`);
      return (listed: Listed): ByteString => keyedField(key, read(listed));
    });
    const userUsed = user === '*CURRENT' ? job.user : user;
    const one = named?.name ? findJob(job, named) : undefined;
    const matches = (wanted: string, value: string): boolean => wanted === '*ALL' || wanted === value;
    const owners: JobName[] = one ? [one] : jobs.list().filter((each) => matches(userUsed, each.user));
    const items = owners
      .flatMap((owner) => spool.list(owner.number).map((file) => ({ owner, file })))
      .filter(({ file }) => one || (matches(formType, FORM_TYPE) && matches(userData, file.userData)));
    const jobUsed = one ? jobName(one) : char(26);
    writeList(job, target, {
      format,
      input: {
        space: qualified(space),
        format: char(8, format),
        selection: char(10, user) + qualified(queue) + char(10, formType) + char(10, userData),
        job: named ? jobName(named) : char(26),
      },
      header: { user: char(10, userUsed), queue: qualified(queue), space: qualified(target.object), job: jobUsed },
      items,
      entry: (listed) =>
        format === 'SPLF0100'
          ? summary(listed)
          : { count: binary(keys.length), fields: readers.map((read) => read(listed)).join('') },
    });
  },
});
