// The two orders that a cursor reads in. Each finds a candidate record, and moves onto it only when told to.

import { Fault } from '../values/fault.ts';
import type { AccessPath } from './access-path.ts';
import { IndexPlace, type KeyIndex } from './key-index.ts';
import type { Leaf } from './key-leaf.ts';
import type { PathKeys } from './path-keys.ts';
import type { RecordBlocks } from './record-blocks.ts';
import { copyBytes, type Span } from './rows.ts';

/** A search gives the candidate's record number, or 0 if there is none. */
export interface ReadOrder {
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

  private upTo(start: number): number {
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
  private readonly current: Buffer;
  private leaf: Leaf | undefined = undefined;
  private place = 0;
  private version = -1;
  private readonly probe: Buffer;
  private probeLength = 0;

  constructor(
    private readonly blocks: RecordBlocks,
    private readonly keys: PathKeys,
    private readonly index: KeyIndex,
    private readonly argument: Span,
  ) {
    this.candidate = new IndexPlace(index);
    this.current = Buffer.alloc(keys.entryLength);
    this.probe = Buffer.alloc(keys.entryLength);
  }

  first(): number {
    this.candidate.seek(this.index.bottom);
    return this.candidateRrn();
  }

  /** The record with `skipped` others before it. */
  nth(skipped: number): number {
    this.candidate.forwardFrom(this.index.leafOf(this.index.bottom), skipped);
    return this.candidateRrn();
  }

  last(): number {
    this.candidate.seekBefore(this.index.top);
    return this.candidateRrn();
  }

  next(inclusive: boolean): number {
    const { candidate, current, leaf } = this;
    if (leaf && this.version === this.index.version)
      candidate.forwardFrom(leaf, inclusive ? this.place : this.place + 1);
    else {
      candidate.seek(current);
      if (!inclusive && candidate.leaf && candidate.startsWith(current, current.length)) {
        candidate.forwardFrom(candidate.leaf, candidate.place + 1);
      }
    }
    return this.candidateRrn();
  }

  previous(): number {
    if (this.leaf && this.version === this.index.version) this.candidate.backwardFrom(this.leaf, this.place - 1);
    else this.candidate.seekBefore(this.current);
    return this.candidateRrn();
  }

  exactly(rrn: number): number {
    const row = this.blocks.row(rrn);
    if (!row || !this.keys.encode(this.probe, row, rrn)) return 0;
    this.candidate.seek(this.probe);
    return rrn;
  }

  from(rrn: number): number {
    return this.exactly(rrn);
  }

  search(keyCount: number, after: boolean): number {
    this.probeLength = this.keys.encodeArgument(this.probe, this.argument, keyCount, after ? 0xff : 0);
    this.candidate.seek(this.probe);
    return this.candidateRrn();
  }

  found(): boolean {
    return this.candidate.startsWith(this.probe, this.probeLength);
  }

  matches(keyCount: number): boolean {
    if (keyCount === 0) return this.candidate.startsWith(this.current, this.keys.keyLength);
    return this.candidate.startsWith(this.probe, this.keys.encodeArgument(this.probe, this.argument, keyCount, 0));
  }

  accept(): void {
    const { leaf, place } = this.candidate;
    const { entryLength } = this.keys;
    if (leaf) copyBytes(this.current, 0, leaf.entries, place * entryLength, entryLength);
    this.leaf = leaf;
    this.place = place;
    this.version = this.index.version;
  }

  private candidateRrn(): number {
    const { leaf, place } = this.candidate;
    return leaf ? this.keys.rrnOf(leaf.entries, place * this.keys.entryLength) : 0;
  }
}
