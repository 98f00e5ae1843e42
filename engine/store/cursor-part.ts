import type { AccessPath } from './access-path.ts';
import type { CursorAreas } from './cursor.ts';
import type { RecordSet } from './record-set.ts';
import { type RecordTransfer, transferFor } from './record-transfer.ts';

/** One physical member under an open file, seen through one record format. */
export interface PartSource {
  readonly records: RecordSet;
  readonly path: AccessPath;
  readonly format: string;
}

/** The same, with the means to move its records to and from the caller's areas. */
export class CursorPart implements PartSource {
  readonly records: RecordSet;
  readonly path: AccessPath;
  readonly format: string;
  transfer: RecordTransfer;
  private readonly transfers = new WeakMap<CursorAreas, RecordTransfer>();

  constructor(
    { records, path, format }: PartSource,
    areas: CursorAreas,
    private readonly makeTransfer = (to: CursorAreas): RecordTransfer =>
      transferFor(records.layout, path.definition.record, to),
  ) {
    this.records = records;
    this.path = path;
    this.format = format;
    this.transfer = this.transferTo(areas);
  }

  bind(areas: CursorAreas): void {
    this.transfer = this.transferTo(areas);
  }

  private transferTo(areas: CursorAreas): RecordTransfer {
    const transfer = this.transfers.get(areas) ?? this.makeTransfer(areas);
    this.transfers.set(areas, transfer);
    return transfer;
  }
}
