// An ordered set of entries of one length, kept in SQLite and cached as leaves. Leaves and gaps tile the whole range.

import type { RecordCache } from './cache.ts';
import { Leaf, type LeafOwner, tellingBytes } from './key-leaf.ts';
import { LEAST_PAGES } from './record-blocks.ts';
import { compareBytes } from './rows.ts';
import { type KeyTable, MAX_BATCH } from './tables.ts';

const LEAF_BYTES = 8 * 1024;
const LEAST_LEAF_ENTRIES = 4;

export class KeyIndex implements LeafOwner {
  /** Goes up whenever a leaf and a place in it may have come to mean another entry. */
  version = 0;
  /** No entry is as low as `bottom` or as high as `top`, since each ends in a record number. */
  readonly bottom: Buffer;
  readonly top: Buffer;
  readonly entryLength: number;
  private readonly leafEntries: number;
  private readonly leaves: Leaf[] = [];
  /** The start of each leaf's `low`, so that a search seldom has to touch the leaves. */
  private readonly starts: number[] = [];
  private recent: Leaf | undefined;

  constructor(
    private readonly cache: RecordCache,
    readonly table: KeyTable,
  ) {
    this.entryLength = table.entryLength;
    this.bottom = Buffer.alloc(this.entryLength);
    this.top = Buffer.alloc(this.entryLength, 0xff);
    const entries = Math.floor(Math.min(LEAF_BYTES, cache.capacity / LEAST_PAGES) / this.entryLength);
    this.leafEntries = Math.max(LEAST_LEAF_ENTRIES, Math.min(MAX_BATCH, entries));
    this.discard();
  }

  /** The leaf that `entry` is in or would be in. */
  leafOf(entry: Buffer): Leaf {
    if (this.recent?.covers(entry)) return this.recent;
    this.recent = this.loadedAt(this.slotOf(entry), entry);
    return this.recent;
  }

  leafAfter(leaf: Leaf): Leaf | undefined {
    return leaf.high === this.top ? undefined : this.loadedAt(this.slotOf(leaf.high), leaf.high);
  }

  leafBefore(leaf: Leaf): Leaf | undefined {
    return leaf.low === this.bottom ? undefined : this.loadedAt(this.slotOf(leaf.low) - 1, leaf.low);
  }

  /** The last leaf, if it is at hand and all its entries are below `entry` in their first `length` bytes. */
  leafEndingBefore(entry: Buffer, length: number): Leaf | undefined {
    const leaf = this.recent;
    if (!leaf || leaf.high !== this.top || leaf.count === 0) return undefined;
    return compareBytes(leaf.entries, (leaf.count - 1) * this.entryLength, entry, 0, length) < 0 ? leaf : undefined;
  }

  /** Tells whether the entry is now the last. */
  insert(entry: Buffer): boolean {
    const last = this.leafEndingBefore(entry, this.entryLength);
    let leaf = last ?? this.leafOf(entry);
    if (leaf.count === this.leafEntries) leaf = this.split(leaf, entry);
    const place = leaf === last ? leaf.count : leaf.search(entry);
    this.changing(leaf).insert(place, entry);
    return leaf.high === this.top && place === leaf.count - 1;
  }

  /** The entry must be there. */
  remove(entry: Buffer): void {
    const leaf = this.leafOf(entry);
    this.changing(leaf).remove(leaf.search(entry));
    if (leaf.count > 0 || this.leaves.length === 1) return;
    // A neighbour takes the range over, so that no search has to cross a run of empty leaves.
    this.cache.clean(leaf);
    this.cache.forget(leaf);
    const slot = this.slotOf(leaf.low);
    const first = Math.max(0, slot - 1);
    const neighbour = this.leaves[slot > 0 ? first : 1];
    neighbour.setRange(this.leaves[first].low, this.leaves[first + 1].high);
    this.replace(first, 2, [neighbour]);
  }

  count(): number {
    let count = 0;
    for (let leaf: Leaf | undefined = this.leafOf(this.bottom); leaf; leaf = this.leafAfter(leaf)) count += leaf.count;
    return count;
  }

  /** Forgets every cached entry, written or not. */
  discard(): void {
    for (const leaf of this.leaves) this.cache.forget(leaf);
    this.replace(0, this.leaves.length, [new Leaf(this, this.bottom, this.top)]);
  }

  evicted(leaf: Leaf): void {
    const { leaves } = this;
    let first = this.slotOf(leaf.low);
    let last = first;
    while (first > 0 && !leaves[first - 1].loaded) first--;
    while (last + 1 < leaves.length && !leaves[last + 1].loaded) last++;
    this.replace(first, last - first + 1, [new Leaf(this, leaves[first].low, leaves[last].high)]);
  }

  private replace(slot: number, count: number, leaves: Leaf[]): void {
    this.splice(slot, count, leaves);
    this.recent = undefined;
    this.version++;
  }

  private splice(slot: number, count: number, leaves: Leaf[]): void {
    this.leaves.splice(slot, count, ...leaves);
    this.starts.splice(slot, count, ...leaves.map((leaf) => startOf(leaf.low)));
  }

  private changing(leaf: Leaf): Leaf {
    this.version++;
    leaf.used = true;
    if (!leaf.dirty) {
      this.cache.markDirty(leaf);
      this.cache.resize(leaf, leaf.beginChanges(this.leafEntries));
    }
    return leaf;
  }

  /** The last leaf or gap that starts at or below `entry`. */
  private slotOf(entry: Buffer): number {
    const { leaves, starts, entryLength } = this;
    const start = startOf(entry);
    let high = 0;
    // As in a leaf's search, arithmetic stands in for branches. Only equal starts need the whole entry.
    for (let size = leaves.length; size > 1; size -= size >> 1)
      high += (size >> 1) * Number(starts[high + (size >> 1)] <= start);
    let low = starts[high] < start ? high : 0;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      const order = starts[middle] - start || compareBytes(leaves[middle].low, 0, entry, 0, entryLength);
      if (order <= 0) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private loadedAt(slot: number, near: Buffer): Leaf {
    const found = this.leaves[slot];
    found.used = true;
    return found.loaded ? found : this.load(slot, near);
  }

  /** Turns the part of a gap around `near` into a leaf. */
  private load(slot: number, near: Buffer): Leaf {
    const { table, leafEntries, entryLength } = this;
    const gap = this.leaves[slot];
    const start = near === gap.low ? undefined : table.entryBefore(gap.low, near, leafEntries >> 1);
    const low = start && !start.equals(gap.low) ? start : gap.low;
    // One entry more than the leaf takes is where the rest of the gap starts.
    const entries = table.entries(low, gap.high, leafEntries + 1) ?? Buffer.alloc(0);
    const end = leafEntries * entryLength;
    const high = entries.length > end ? boundAt(entries, end, entryLength) : gap.high;
    const leaf = new Leaf(this, low, high, entries.subarray(0, end));
    const before = low === gap.low ? [] : [new Leaf(this, gap.low, low)];
    const after = high === gap.high ? [] : [new Leaf(this, high, gap.high)];
    this.splice(slot, 1, [...before, leaf, ...after]);
    this.cache.admit(leaf);
    return leaf;
  }

  /** Makes room for `entry` in a full leaf, and gives the leaf that it now belongs in. */
  private split(leaf: Leaf, entry: Buffer): Leaf {
    const { entryLength } = this;
    this.cache.clean(leaf);
    // An entry past the end starts a new leaf, so that loading in key order leaves full ones behind.
    const kept = leaf.search(entry) === leaf.count ? leaf.count : leaf.count >> 1;
    const moved = Buffer.from(leaf.entries.subarray(kept * entryLength, leaf.count * entryLength));
    const upper = new Leaf(this, boundAt(moved.length > 0 ? moved : entry, 0, entryLength), leaf.high, moved);
    this.replace(this.slotOf(leaf.low) + 1, 0, [upper]);
    leaf.setRange(leaf.low, upper.low);
    leaf.count = kept;
    this.cache.admit(upper);
    return this.leafOf(entry);
  }
}

/** The first six bytes, as one number. The shortest entry has five. */
function startOf(entry: Buffer): number {
  return tellingBytes(entry, 0) * 2 ** 24 + tellingBytes(entry, Math.min(3, entry.length - 3));
}

/** A copy with memory of its own: a slice would keep a whole evicted leaf alive. */
function boundAt(entries: Buffer, offset: number, length: number): Buffer {
  const bound = Buffer.alloc(length);
  entries.copy(bound, 0, offset, offset + length);
  return bound;
}

/** A place in an index. It is good only while the index keeps the version that it had. */
export class IndexPlace {
  leaf: Leaf | undefined = undefined;
  place = 0;

  constructor(private readonly index: KeyIndex) {}

  /** Goes to the first entry that is not below `entry`, if there is one. */
  seek(entry: Buffer): boolean {
    const leaf = this.index.leafOf(entry);
    return this.forwardFrom(leaf, leaf.search(entry));
  }

  /** Goes to the last entry that is below `entry`, if there is one. */
  seekBefore(entry: Buffer): boolean {
    const leaf = this.index.leafOf(entry);
    return this.backwardFrom(leaf, leaf.search(entry) - 1);
  }

  /** `place` may be any distance past the end of the leaf. */
  forwardFrom(start: Leaf, place: number): boolean {
    this.leaf = start;
    this.place = place;
    while (this.leaf && this.place >= this.leaf.count) {
      this.place -= this.leaf.count;
      this.leaf = this.index.leafAfter(this.leaf);
    }
    return this.leaf !== undefined;
  }

  backwardFrom(start: Leaf, place: number): boolean {
    this.leaf = start;
    this.place = place;
    while (this.leaf && this.place < 0) {
      this.leaf = this.index.leafBefore(this.leaf);
      this.place = (this.leaf?.count ?? 0) - 1;
    }
    return this.leaf !== undefined;
  }

  /** Whether the entry here starts with the same `length` bytes as `entry`. */
  startsWith(entry: Buffer, length: number): boolean {
    const { leaf } = this;
    return (
      leaf !== undefined && compareBytes(leaf.entries, this.place * this.index.entryLength, entry, 0, length) === 0
    );
  }
}
