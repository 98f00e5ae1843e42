// Moves records between the store's rows and a cursor's areas.

import { BLANK_BYTE } from '../values/ebcdic.ts';
import { Fault } from '../values/fault.ts';
import type { DerivedRecord } from '../values/layout.ts';
import type { CursorAreas } from './cursor.ts';
import { isSameRecord, RecordMapping } from './record-mapping.ts';
import {
  copyBytes,
  copyRow,
  defaultRow,
  type Layout,
  NOT_NULL_FLAG,
  NULL_FLAG,
  nullMapLength,
  rowLength,
  Span,
} from './rows.ts';

export interface RecordTransfer {
  /** Fills the areas from a row, and tells whether a field is null. */
  read(row: Span): boolean;
  /** The row that the areas make, over `base` or over the defaults. It is good until the next call. */
  row(base: Span | undefined): Span;
}

export function transferFor(physical: Layout, record: DerivedRecord | undefined, areas: CursorAreas): RecordTransfer {
  const { length } = record ?? physical;
  const isPlain = (!record || isSameRecord(physical, record)) && nullMapLength(physical) === 0;
  if (isPlain && (areas.recordLength ?? length) === length) return new PlainTransfer(length, areas);
  const sources = physical.fields.map((field) => ({ fields: [field.name] }));
  return new MappedTransfer(physical, record ?? { ...physical, sources }, areas);
}

class PlainTransfer implements RecordTransfer {
  private readonly area: Span;

  constructor(
    private readonly length: number,
    { record }: CursorAreas,
  ) {
    this.area = new Span(record.bytes, record.offset);
  }

  read(row: Span): boolean {
    copyRow(this.area, row, this.length);
    return false;
  }

  row(): Span {
    return this.area;
  }
}

class MappedTransfer implements RecordTransfer {
  private readonly mapping: RecordMapping;
  private readonly area: Span;
  private readonly areaLength: number;
  /** The record and null map as the cursor's file describes them. */
  private readonly logical: Span;
  private readonly flagCount: number;
  private readonly defaults: Span;
  private readonly result: Span;

  constructor(
    physical: Layout,
    private readonly record: DerivedRecord,
    private readonly areas: CursorAreas,
  ) {
    this.mapping = new RecordMapping(physical, record);
    this.area = new Span(areas.record.bytes, areas.record.offset);
    this.areaLength = areas.recordLength ?? record.length;
    this.logical = defaultRow(record);
    this.flagCount = nullMapLength(record);
    this.defaults = defaultRow(physical);
    this.result = new Span(Buffer.alloc(rowLength(physical)));
  }

  read(row: Span): boolean {
    const { area, areaLength, logical, flagCount } = this;
    const { length } = this.record;
    const failed = this.mapping.read(logical, row);
    if (failed) throw new Fault('CPF5029', failed[0].name);
    copyRow(area, logical, Math.min(length, areaLength));
    if (areaLength > length) area.bytes.fill(BLANK_BYTE, area.offset + length, area.offset + areaLength);
    const { nulls } = this.areas;
    if (nulls) copyBytes(nulls.bytes, nulls.offset, logical.bytes, length, flagCount);
    return flagCount > 0 && logical.bytes.includes(NULL_FLAG, length);
  }

  row(base: Span | undefined): Span {
    const { areaLength, logical, result } = this;
    const { length } = this.record;
    // A program with a short record leaves the rest as it was, or blank in a new record.
    if (areaLength < length) {
      if (base) this.mapping.read(logical, base);
      else logical.bytes.fill(BLANK_BYTE, areaLength, length);
    }
    copyRow(logical, this.area, Math.min(length, areaLength));
    const { nulls } = this.areas;
    if (nulls) copyBytes(logical.bytes, length, nulls.bytes, nulls.offset, this.flagCount);
    else logical.bytes.fill(NOT_NULL_FLAG, length);
    copyRow(result, base ?? this.defaults, result.bytes.length);
    const failed = this.mapping.write(result, logical);
    if (failed) throw new Fault('CPF5029', failed.name);
    return result;
  }
}
