// The records of one physical member, with their access paths and locks. Every change to a record comes through here.

import { Fault } from '../values/fault.ts';
import type { AccessPath } from './access-path.ts';
import { RecordLocks } from './locks.ts';
import type { RecordBlocks } from './record-blocks.ts';
import { type RowCheck, rowCheckFor } from './row-check.ts';
import type { Layout, Span } from './rows.ts';

/** IBM i's own limit. */
export const MAX_RRN = 4_294_967_288;

export interface RecordObserver {
  /** Called for a change that will be made. The rows are good only during the call. */
  changing(rrn: number, before: Span | undefined, after: Span | undefined): void;
  /** Called before all the records go at once. */
  clearing(records: RecordSet): void;
}

export interface RecordCounts {
  /** Records that are not deleted. */
  live: number;
  /** Goes up with every change. */
  changes: number;
}

export class RecordSet {
  readonly paths: AccessPath[] = [];
  readonly observers: RecordObserver[] = [];
  readonly locks = new RecordLocks();
  /** How many cursors and commands are using the records. While any is, they are not cleared or dropped. */
  users = 0;
  /** Whether one user has them to itself. */
  exclusive = false;
  /** After a change was refused: the path whose unique key it would have duplicated. */
  refusedBy: AccessPath | undefined = undefined;
  /** Whether the counts differ from those in the catalog. */
  unsaved = false;
  private readonly check: RowCheck | undefined;

  constructor(
    readonly id: number,
    /** The attached SQLite file that holds the tables. */
    readonly file: string,
    readonly layout: Layout,
    readonly blocks: RecordBlocks,
    readonly counts: RecordCounts,
    /** Called at the first change after `unsaved` was turned off. */
    private readonly onUnsaved: (records: RecordSet) => void,
  ) {
    this.check = rowCheckFor(layout);
  }

  /** Adds a record at the end. Gives its number, or 0 for a duplicate key. */
  append(row: Span): number {
    const rrn = this.blocks.highest + 1;
    if (rrn > MAX_RRN) throw new Fault('CPF5018');
    return this.change(rrn, undefined, row) ? rrn : 0;
  }

  /** Makes `row` the record with that number, whether or not there is one. False for a duplicate key. */
  put(rrn: number, row: Span): boolean {
    return this.change(rrn, this.blocks.row(rrn), row);
  }

  /** The same, with a row made from the present one. */
  replace(rrn: number, maker: { row(base: Span | undefined): Span }): boolean {
    const before = this.blocks.row(rrn);
    return this.change(rrn, before, maker.row(before));
  }

  delete(rrn: number): void {
    const before = this.blocks.row(rrn);
    if (before) this.change(rrn, before, undefined);
  }

  /** Takes back the records appended since `highest` was the last number, and their numbers too. */
  truncate(highest: number): void {
    for (let rrn = this.blocks.highest; rrn > highest; rrn--) this.delete(rrn);
    this.blocks.highest = highest;
  }

  clear(): void {
    this.release();
    this.blocks.table.clear();
    this.blocks.highest = 0;
    for (const path of this.paths) {
      path.index?.table.clear();
      path.followsArrival = true;
    }
    this.counts.live = 0;
    this.counted();
  }

  /** Lets the records go from memory, unwritten, because their tables are about to be emptied or dropped. */
  release(): void {
    for (const observer of [...this.observers]) observer.clearing(this);
    this.blocks.discard();
    for (const { index } of this.paths) index?.discard();
  }

  /** Throws Fault CPF5029 for a row that is not valid. */
  private change(rrn: number, before: Span | undefined, after: Span | undefined): boolean {
    const { paths, observers } = this;
    const invalid = after && this.check?.(after);
    if (invalid) throw new Fault('CPF5029', invalid.name);
    for (let index = 0; index < paths.length; index++) {
      if (paths[index].prepare(rrn, before, after)) continue;
      this.refusedBy = paths[index];
      return false;
    }
    for (let index = 0; index < observers.length; index++) observers[index].changing(rrn, before, after);
    this.blocks.put(rrn, after);
    for (let index = 0; index < paths.length; index++) paths[index].apply(rrn === this.blocks.highest);
    this.counts.live += (after ? 1 : 0) - (before ? 1 : 0);
    this.counted();
    return true;
  }

  /** Notes one change. */
  counted(): void {
    this.counts.changes++;
    if (this.unsaved) return;
    this.unsaved = true;
    this.onUnsaved(this);
  }
}
