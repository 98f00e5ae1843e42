// Remembers how a member was, by keeping the first before-image of each record that changes.

import type { RecordObserver, RecordSet } from './record-set.ts';
import { keptRow, type Span, spanOf } from './rows.ts';

export class ChangeCapture implements RecordObserver {
  /** Records past this number are new, so nothing need be kept for them. */
  readonly highest: number;
  /** Null where there was no record. */
  private readonly originals = new Map<number, string | null>();
  /** Once set, `originals` has every record that there was. */
  private cleared = false;

  constructor(private readonly records: RecordSet) {
    this.highest = records.blocks.highest;
    records.observers.push(this);
  }

  changing(rrn: number, before: Span | undefined): void {
    if (rrn > this.highest || this.has(rrn)) return;
    this.originals.set(rrn, before ? keptRow(before, this.records.blocks.rowLength) : null);
  }

  clearing(): void {
    if (this.cleared) return;
    const { blocks } = this.records;
    for (let rrn = blocks.following(1); rrn > 0; rrn = blocks.following(rrn + 1)) this.changing(rrn, blocks.row(rrn));
    this.cleared = true;
    this.stop();
  }

  stop(): void {
    const place = this.records.observers.indexOf(this);
    if (place >= 0) this.records.observers.splice(place, 1);
  }

  /** The numbers, in order and up to `highest`, of the records that may differ from what they were. */
  touched(): Iterable<number> {
    if (this.cleared) return Uint32Array.from({ length: this.highest }, (_, index) => index + 1);
    return Uint32Array.from(this.originals.keys()).sort();
  }

  /** Whether a record that there was has changed. */
  has(rrn: number): boolean {
    return this.cleared || this.originals.has(rrn);
  }

  /** Any record as it was, good until the member is next read. */
  earlier(rrn: number): Span | undefined {
    return this.has(rrn) ? this.original(rrn) : this.records.blocks.row(rrn);
  }

  /** For a record that was touched or is new. */
  original(rrn: number): Span | undefined {
    const kept = this.originals.get(rrn);
    return kept ? spanOf(kept) : undefined;
  }
}
