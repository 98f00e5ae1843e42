// One access path as a row of entries that can be entered anywhere, for orders that combine several paths.

import type { PartSource } from './cursor-part.ts';
import { IndexPlace } from './key-index.ts';
import { type PathKeys, RRN_BYTES } from './path-keys.ts';
import { ArrivalOrder } from './read-order.ts';
import { compareBytes, copyBytes } from './rows.ts';

export class Lane {
  /** The entry that the last step reached. In arrival order it is just the record number. */
  readonly entry: Buffer;
  rrn = 0;
  readonly keys: PathKeys;
  /** Free for the caller to put a search argument in. */
  readonly argument: Buffer;
  private readonly probe: Buffer;
  private readonly place: IndexPlace | undefined;
  private readonly arrival: ArrivalOrder;

  constructor(
    readonly source: PartSource,
    keyed: boolean,
  ) {
    const { records, path } = source;
    this.keys = path.keys;
    this.place = keyed && path.index ? new IndexPlace(path.index) : undefined;
    this.arrival = new ArrivalOrder(records.blocks, path);
    this.entry = Buffer.alloc(this.place ? path.keys.entryLength : RRN_BYTES);
    this.probe = Buffer.alloc(this.entry.length);
    this.argument = Buffer.alloc(path.keys.entryLength);
  }

  /** Moves to the nearest entry whose first `length` bytes are past those of `from` or, if `inclusive`, the same. */
  step(from: Buffer, length: number, backward: boolean, inclusive: boolean): boolean {
    const { probe, place } = this;
    if (length === 0 && !inclusive) return false;
    copyBytes(probe, 0, from, 0, length);
    probe.fill(backward === inclusive ? 0xff : 0, length);
    return place ? this.stepByKey(place, backward, inclusive) : this.stepByNumber(backward, inclusive);
  }

  startsWith(bytes: Buffer, length: number): boolean {
    return compareBytes(this.entry, 0, bytes, 0, length) === 0;
  }

  private stepByKey(place: IndexPlace, backward: boolean, inclusive: boolean): boolean {
    const { probe, entry } = this;
    const isThere = (inclusive || !backward) && place.seek(probe) && place.startsWith(probe, probe.length);
    if (backward && !isThere) place.seekBefore(probe);
    else if (isThere && !inclusive && place.leaf) place.forwardFrom(place.leaf, place.place + 1);
    if (!place.leaf) return false;
    copyBytes(entry, 0, place.leaf.entries, place.place * entry.length, entry.length);
    this.rrn = this.keys.rrnOf(entry, 0);
    return true;
  }

  private stepByNumber(backward: boolean, inclusive: boolean): boolean {
    const [start, skipped] = [this.probe.readUInt32BE(), inclusive ? 0 : 1];
    this.rrn = backward ? this.arrival.upTo(start - skipped) : this.arrival.from(start + skipped);
    this.entry.writeUInt32BE(this.rrn);
    return this.rrn > 0;
  }
}
