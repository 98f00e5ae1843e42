// The two orders that a cursor reads in. Each finds a candidate record, and moves onto it only when told to.

import { Fault } from '../values/fault.ts';
import type { AccessPath } from './access-path.ts';
import { IndexPlace, type KeyIndex } from './key-index.ts';
import type { Leaf } from './key-leaf.ts';
import type { PathKeys } from './path-keys.ts';
import type { RecordBlocks } from './record-blocks.ts';
import { compareBytes, copyBytes, type Span } from './rows.ts';

/** A search gives the candidate's record number, or 0 if there is none. */
export interface ReadOrder {
  /** Where the search argument lies. */
  argument?: Span;
  first(): number;
  last(): number;
  /** After the current record, or with `inclusive` at or after it. The current record may be gone by now. */
  next(inclusive: boolean): number;
  previous(): number;
  /** That very record. */
  exactly(rrn: number): number;
  /** That record or, in arrival order, the first one after it. */
  from(rrn: number): number;
  /** The first record at, or with `after` past, the search argument. */
  search(keyCount: number, after: boolean): number;
  /** Whether the candidate has the key last searched for. */
  found(): boolean;
  /** Whether the candidate has the search argument's key or, for a count of 0, the current record's. */
  matches(keyCount: number): boolean;
  /** Makes the candidate the current record. */
  accept(): void;
  /** Gives a function that makes the current record current again. */
  mark(): () => void;
}

export class ArrivalOrder implements ReadOrder {
  private current = 0;
  private candidate = 0;
  private readonly filter: PathKeys | undefined;

  constructor(
    private readonly blocks: RecordBlocks,
    path: AccessPath,
  ) {
    this.filter = path.definition.selection.length > 0 ? path.keys : undefined;
  }

  first(): number {
    return this.from(1);
  }

  last(): number {
    return this.upTo(this.blocks.highest);
  }

  next(inclusive: boolean): number {
    return this.from(inclusive ? this.current : this.current + 1);
  }

  previous(): number {
    return this.upTo(this.current - 1);
  }

  exactly(rrn: number): number {
    this.candidate = this.selects(rrn) ? rrn : 0;
    return this.candidate;
  }

  from(start: number): number {
    let rrn = this.blocks.following(start);
    while (this.filter && rrn > 0 && !this.selects(rrn)) rrn = this.blocks.following(rrn + 1);
    this.candidate = rrn;
    return rrn;
  }

  search(): number {
    throw new Fault('SFX3001');
  }

  found(): boolean {
    return false;
  }

  matches(): boolean {
    throw new Fault('SFX3001');
  }

  accept(): void {
    this.current = this.candidate;
  }

  mark(): () => void {
    const { current } = this;
    return () => {
      this.current = current;
    };
  }

  upTo(start: number): number {
    let rrn = this.blocks.preceding(start);
    while (this.filter && rrn > 0 && !this.selects(rrn)) rrn = this.blocks.preceding(rrn - 1);
    this.candidate = rrn;
    return rrn;
  }

  private selects(rrn: number): boolean {
    const row = this.blocks.row(rrn);
    return row !== undefined && (!this.filter || this.filter.selects(row));
  }
}

export class KeyOrder implements ReadOrder {
  private readonly candidate: IndexPlace;
  /** The current record's entry. Its leaf and place save a search for as long as the index keeps `version`. */
  private current: Buffer;
  private currentRrn = 0;
  private leaf: Leaf | undefined = undefined;
  private place = 0;
  private version = -1;
  private candidateRrn = 0;
  /** Whether the candidate was found without the index. Its entry is then in `ahead`. */
  private scanned = false;
  private ahead: Buffer;
  private readonly keys: PathKeys;
  private readonly probe: Buffer;
  private probeLength = 0;

  constructor(
    private readonly blocks: RecordBlocks,
    private readonly path: AccessPath,
    private readonly index: KeyIndex,
    public argument: Span,
  ) {
    const { keys } = path;
    this.keys = keys;
    this.candidate = new IndexPlace(index);
    this.ahead = Buffer.alloc(keys.entryLength);
    this.current = Buffer.alloc(keys.entryLength);
    this.probe = Buffer.alloc(keys.entryLength);
  }

  first(): number {
    this.candidate.seek(this.index.bottom);
    return this.located();
  }

  /** The record with `skipped` others before it. */
  nth(skipped: number): number {
    this.candidate.forwardFrom(this.index.leafOf(this.index.bottom), skipped);
    return this.located();
  }

  last(): number {
    this.candidate.seekBefore(this.index.top);
    return this.located();
  }

  next(inclusive: boolean): number {
    const { candidate, current, leaf } = this;
    const needsLeaf = !leaf || this.place + 1 >= leaf.count;
    const mayScan = needsLeaf && !inclusive && this.path.followsArrival && this.version === this.index.version;
    if (mayScan && this.scan()) return this.candidateRrn;
    // The version is read again, since a scan that found nothing may have evicted the leaf.
    if (leaf && this.version === this.index.version)
      candidate.forwardFrom(leaf, inclusive ? this.place : this.place + 1);
    else {
      candidate.seek(current);
      if (!inclusive && candidate.leaf && candidate.startsWith(current, current.length)) {
        candidate.forwardFrom(candidate.leaf, candidate.place + 1);
      }
    }
    return this.located();
  }

  previous(): number {
    if (this.leaf && this.version === this.index.version) this.candidate.backwardFrom(this.leaf, this.place - 1);
    else this.candidate.seekBefore(this.current);
    return this.located();
  }

  exactly(rrn: number): number {
    const row = this.blocks.row(rrn);
    if (!row || !this.keys.encode(this.probe, row, rrn)) return 0;
    this.candidate.seek(this.probe);
    return this.located();
  }

  from(rrn: number): number {
    return this.exactly(rrn);
  }

  search(keyCount: number, after: boolean): number {
    this.probeLength = this.keys.encodeArgument(this.probe, this.argument, keyCount, after ? 0xff : 0);
    this.candidate.seek(this.probe);
    return this.located();
  }

  found(): boolean {
    return this.candidate.startsWith(this.probe, this.probeLength);
  }

  matches(keyCount: number): boolean {
    const { keys, probe } = this;
    const wanted = keyCount === 0 ? this.current : probe;
    const length = keyCount === 0 ? keys.keyLength : keys.encodeArgument(probe, this.argument, keyCount, 0);
    return this.scanned
      ? compareBytes(this.ahead, 0, wanted, 0, length) === 0
      : this.candidate.startsWith(wanted, length);
  }

  accept(): void {
    const { current } = this;
    const { leaf, place } = this.candidate;
    this.currentRrn = this.candidateRrn;
    this.version = this.index.version;
    this.leaf = this.scanned ? undefined : leaf;
    this.place = place;
    if (this.scanned) {
      this.current = this.ahead;
      this.ahead = current;
    } else if (leaf) copyBytes(current, 0, leaf.entries, place * current.length, current.length);
  }

  mark(): () => void {
    const entry = Buffer.from(this.current);
    return () => {
      entry.copy(this.current);
      this.leaf = undefined;
      this.version = -1;
    };
  }

  /** Takes the record with the next number as the candidate, if it is there and selected. */
  private scan(): boolean {
    const rrn = this.currentRrn + 1;
    const row = this.blocks.row(rrn);
    this.scanned = row !== undefined && this.keys.encode(this.ahead, row, rrn);
    this.candidateRrn = rrn;
    return this.scanned;
  }

  /** Takes the place that a search of the index reached as the candidate. */
  private located(): number {
    const { leaf, place } = this.candidate;
    this.scanned = false;
    this.candidateRrn = leaf ? this.keys.rrnOf(leaf.entries, place * this.keys.entryLength) : 0;
    return this.candidateRrn;
  }
}
