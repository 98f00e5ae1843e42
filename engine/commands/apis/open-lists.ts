// Open lists: one API builds a list and gives its handle, and QGYGTLE and QGYCLST read and close it.

import type { Job } from '../../system/job.ts';
import { LIMITS } from '../../system/limits.ts';
import { charType } from '../../values/data-type.ts';
import type { ByteString } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import { defineApi } from './api.ts';
import { binary, char, pack, reserved, stamp } from './layout.ts';
import { type Area, area, ERROR_CODE, INTEGER } from './parameters.ts';

export const LIST_INFORMATION = area(charType(80));

interface OpenList {
  total: number;
  /** `offset` is where the record will lie in the receiver. */
  record(index: number, offset: number): ByteString;
}

interface Request {
  receiver: Area;
  length: number;
  information: Area;
  /** -1 for as many as fit. */
  count: number;
}

class OpenLists {
  readonly byHandle = new Map<number, OpenList & { created: number }>();
  lastHandle = 0;
}

function requireList(job: Job, handle: number): OpenList & { created: number } {
  const list = job.attached(OpenLists).byHandle.get(handle);
  if (!list) throw new Fault('GUI0001', handle);
  return list;
}

/** `first` counts from 1. Only whole records are returned. */
function returnRecords(
  job: Job,
  handle: number,
  first: number,
  { receiver, length, information, count }: Request,
): void {
  const { total, record, created } = requireList(job, handle);
  if (length < 0) throw new Fault('GUI0002', length);
  if (count < -1) throw new Fault('GUI0027', count);
  const wanted = Math.min(count < 0 ? total : count, total - first + 1);
  let [returned, bytes] = [0, ''];
  for (; returned < wanted; returned++) {
    const next = record(first - 1 + returned, bytes.length);
    if (bytes.length + next.length > length) break;
    bytes += next;
  }
  receiver.write(bytes);
  information.write(
    pack(job, {
      records: binary(total) + binary(returned),
      handle: binary(handle),
      recordLength: binary(0),
      completeness: char(1, returned < wanted ? 'P' : 'C'),
      created: stamp(created),
      fullyBuilt: char(1, '2') + reserved(1),
      lengthReturned: binary(bytes.length),
      firstRecord: binary(returned > 0 ? first : 0),
      reserved: reserved(40),
    }),
  );
}

export function openList(job: Job, list: OpenList, request: Request): void {
  const lists = job.attached(OpenLists);
  if (lists.byHandle.size >= LIMITS.openLists) throw job.stop('SFX1004', [LIMITS.openLists, 'open lists']);
  lists.byHandle.set(++lists.lastHandle, { ...list, created: job.clock.now() });
  returnRecords(job, lists.lastHandle, 1, request);
}

const QGYGTLE = defineApi({
  name: 'QGYGTLE',
  summary: 'Gets records from an open list.',
  parameters: {
    receiver: area(),
    length: INTEGER,
    handle: INTEGER,
    information: LIST_INFORMATION,
    count: INTEGER,
    first: INTEGER,
    error: ERROR_CODE,
  },
  run(job, { handle, first, ...request }) {
    // 0 and -1 ask for the list information alone.
    if (first < -1 || first > requireList(job, handle).total) throw new Fault('GUI0006', first);
    returnRecords(job, handle, Math.max(first, 1), first < 1 ? { ...request, count: 0 } : request);
  },
});

const QGYCLST = defineApi({
  name: 'QGYCLST',
  summary: 'Closes an open list.',
  parameters: { handle: INTEGER, error: ERROR_CODE },
  run(job, { handle }) {
    requireList(job, handle);
    job.attached(OpenLists).byHandle.delete(handle);
  },
});

export const openListApis = [QGYGTLE, QGYCLST];
