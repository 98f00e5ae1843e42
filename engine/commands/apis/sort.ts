// QLGSORT and QLGSRTIO, for sorts whose records come from and go to the program's own storage.

import { CommandGap } from '../../system/commands/syntax.ts';
import type { Job } from '../../system/job.ts';
import { LIMITS } from '../../system/limits.ts';
import { integerType } from '../../values/data-type.ts';
import type { Scaled } from '../../values/decimal.ts';
import type { ByteString } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import { readInteger, readPacked, readZoned } from '../../values/numeric-bytes.ts';
import { defineApi } from './api.ts';
import { binary } from './layout.ts';
import { type Area, area, ERROR_CODE, INTEGER } from './parameters.ts';

type KeyValue = Scaled | ByteString;
type KeyReader = (record: Buffer, offset: number, size: number) => KeyValue;

const asBytes: KeyReader = (record, offset, size) => record.toString('latin1', offset, offset + size);

/** By the data type in a key's description. The job's sort sequence is always the order of the bytes. */
const KEY_READERS: Record<number, KeyReader | undefined> = {
  0: (record, offset, size) => readInteger(record, offset, size, true),
  2: readZoned,
  3: (record, offset, size) => readPacked(record, offset, size * 2 - 1),
  4: asBytes,
  6: asBytes,
  9: asBytes,
};

class Sort {
  records: Buffer[] = [];
  /** How many have been given back, once they are sorted. */
  returned: number | undefined = undefined;

  constructor(
    readonly recordLength: number,
    private readonly keys: { read: (record: Buffer) => KeyValue; sign: number }[],
  ) {}

  put(job: Job, input: Area, count: number): void {
    const { recordLength, records } = this;
    if (count < 0) throw new Fault('CPF3C3C', count);
    if ((records.length + count) * Math.max(recordLength, 64) > LIMITS.sortBytes) {
      throw job.stop('SFX1004', [LIMITS.sortBytes, 'bytes to sort']);
    }
    const block = Buffer.from(input.view(count * recordLength));
    for (let start = 0; start < block.length; start += recordLength)
      records.push(block.subarray(start, start + recordLength));
    job.fuel -= count * 50;
  }

  finish(): void {
    const { keys } = this;
    const keyed = this.records.map((record) => ({ record, values: keys.map(({ read }) => read(record)) }));
    keyed.sort((left, right) => {
      for (const [index, { sign }] of keys.entries()) {
        if (left.values[index] < right.values[index]) return -sign;
        if (left.values[index] > right.values[index]) return sign;
      }
      return 0;
    });
    this.records = keyed.map(({ record }) => record);
    this.returned = 0;
  }

  /** Gives how many records fitted. */
  get(output: Area, room: number): number {
    const first = this.returned ?? 0;
    const block = this.records.slice(first, first + Math.max(Math.floor(room / this.recordLength), 0));
    Buffer.concat(block).copy(output.view(block.length * this.recordLength));
    this.returned = first + block.length;
    return block.length;
  }
}

class CurrentSort {
  sort: Sort | undefined = undefined;
}

const REQUESTS = { buffers: 5, inputAndOutputCalls: 8 };
const MAX_KEYS = 200;

function newSort(control: Area): Sort {
  const [options, recordLength, keyOffset, keyCount, languageOffset] = [12, 16, 24, 28, 32].map((at) =>
    control.integer(at),
  );
  if (options !== 0) throw new CommandGap(`options ${options}`);
  if (languageOffset !== 0) throw new CommandGap('national language sort');
  if (recordLength < 1 || keyCount < 1 || keyCount > MAX_KEYS) throw new Fault('CPF3C3C', 'request control block');
  const keys = Array.from({ length: keyCount }, (_, index) => {
    const [start, size, type, order] = [0, 4, 8, 12].map((at) => control.integer(keyOffset + index * 16 + at));
    const read = KEY_READERS[type];
    if (!read || (type === 0 && ![1, 2, 4, 8].includes(size))) throw new CommandGap(`key data type ${type}`);
    const fits = start >= 1 && size >= 1 && start - 1 + size <= recordLength;
    if (!fits || (order !== 1 && order !== 2)) throw new Fault('CPF3C3C', `key ${index + 1}`);
    return { read: (record: Buffer): KeyValue => read(record, start - 1, size), sign: order === 1 ? 1 : -1 };
  });
  return new Sort(recordLength, keys);
}

const QLGSORT = defineApi({
  name: 'QLGSORT',
  summary: 'Sorts the records of a buffer, or starts a sort that QLGSRTIO feeds and reads.',
  parameters: {
    control: area(),
    input: area(),
    output: area(),
    outputRoom: INTEGER,
    outputLength: area(integerType(4)),
    error: ERROR_CODE,
  },
  longest: 8,
  run(job, { control, input, output, outputRoom, outputLength }) {
    const request = control.integer(4);
    if (!Object.values(REQUESTS).includes(request)) throw new CommandGap(`request type ${request}`);
    const sort = newSort(control);
    if (request === REQUESTS.inputAndOutputCalls) {
      job.attached(CurrentSort).sort = sort;
      return;
    }
    sort.put(job, input, control.integer(20));
    if (sort.records.length * sort.recordLength > outputRoom)
      throw new Fault('CPF3C3C', 'length of output data buffer');
    sort.finish();
    outputLength.write(binary(sort.get(output, outputRoom) * sort.recordLength));
  },
});

const [PUT, END_PUT, GET, CANCEL] = [1, 2, 3, 4];

const QLGSRTIO = defineApi({
  name: 'QLGSRTIO',
  summary: 'Puts records into the sort that QLGSORT started, and gets them back in order.',
  parameters: {
    control: area(),
    input: area(),
    output: area(),
    outputRoom: INTEGER,
    results: area(),
    error: ERROR_CODE,
  },
  run(job, { control, input, output, results }) {
    const current = job.attached(CurrentSort);
    const { sort } = current;
    const [request, recordLength, count] = [0, 8, 12].map((at) => control.integer(at));
    const inTurn = request === CANCEL || (sort?.returned === undefined ? [PUT, END_PUT] : [GET]).includes(request);
    if (!sort || !inTurn) throw new Fault('CPF3C3C', 'request type');
    const moves = request === PUT || request === GET;
    if (moves && recordLength !== sort.recordLength) throw new CommandGap('records of another length');
    let processed = 0;
    if (request === PUT) {
      sort.put(job, input, count);
      processed = count;
    } else if (request === GET) processed = sort.get(output, count * recordLength);
    else if (request === END_PUT) sort.finish();
    else current.sort = undefined;
    const available = sort.returned === undefined ? 0 : sort.records.length - sort.returned;
    results.write(binary(processed) + binary(available));
  },
});

export const sortApis = [QLGSORT, QLGSRTIO];
