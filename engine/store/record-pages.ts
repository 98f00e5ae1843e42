// The two forms in which the cache holds records: a whole block, or loose changes to a block that it does not hold.

import { PAGE_OVERHEAD, type Page } from './cache.ts';
import { Span } from './rows.ts';
import { type RecordTable, RowState } from './tables.ts';

/** What a page needs of the member that it belongs to. */
export interface PageOwner {
  readonly table: RecordTable;
  readonly rowLength: number;
  readonly blockRows: number;
  evicted(page: Block | Patch): void;
}

export function isLive(state: number): boolean {
  return state === RowState.stored || state === RowState.changed;
}

export class Block implements Page {
  readonly kind = 'block';
  size: number;
  used = true;
  dirty = false;
  /** Its offset is that of the row last asked for. */
  readonly span: Span;
  readonly states: Buffer;
  /** Whether every place is known to hold a record. It saves a random read a look at `states`. */
  full: boolean;

  /** `stored` is how many of the block's record numbers may be in SQLite. */
  constructor(
    private readonly owner: PageOwner,
    readonly index: number,
    stored: number,
  ) {
    const { table, rowLength, blockRows } = owner;
    const first = index * blockRows + 1;
    const capacity = blockRows * rowLength;
    const rows = stored > 0 ? table.rows(first, first + stored - 1) : undefined;
    this.size = capacity + blockRows + PAGE_OVERHEAD;
    this.states = Buffer.alloc(blockRows);
    this.span = new Span(rows?.length === capacity ? rows : Buffer.allocUnsafeSlow(capacity));
    this.full = rows?.length === capacity;
    if (!rows) return;
    if (rows.length === stored * rowLength) {
      if (stored < blockRows) rows.copy(this.span.bytes);
      this.states.fill(RowState.stored, 0, stored);
      return;
    }
    for (const [place, rrn] of table.numbers(first, first + stored - 1).entries()) {
      rows.copy(this.span.bytes, (rrn - first) * rowLength, place * rowLength, (place + 1) * rowLength);
      this.states[rrn - first] = RowState.stored;
    }
  }

  writeBack(): number {
    const { table, rowLength, blockRows } = this.owner;
    const { states } = this;
    const first = this.index * blockRows + 1;
    const start = states.indexOf(RowState.changed);
    const end = states.lastIndexOf(RowState.changed) + 1;
    const deleted: number[] = [];
    let changed = 0;
    for (let place = 0; place < blockRows; place++) {
      if (states[place] === RowState.changed) changed++;
      else if (states[place] === RowState.deleted) deleted.push(first + place);
    }
    if (deleted.length > 0) table.delete(deleted);
    if (changed > 0) {
      const rows = this.span.bytes.subarray(start * rowLength, end * rowLength);
      table.write(first + start, rows, changed === end - start ? undefined : states.subarray(start, end));
    }
    for (let place = 0; place < blockRows; place++)
      states[place] = isLive(states[place]) ? RowState.stored : RowState.absent;
    return changed + deleted.length;
  }

  evicted(): void {
    this.owner.evicted(this);
  }
}

/** The memory that a loose row takes beside its bytes. */
export const LOOSE_ROW_OVERHEAD = 64;

export class Patch implements Page {
  readonly kind = 'patch';
  size = PAGE_OVERHEAD;
  /** Never set, so that the oldest goes first: it has gathered the most rows. */
  used = false;
  dirty = false;
  /** By record number: the row's bytes as a string, which is lighter than a Buffer, or null once deleted. */
  readonly rows = new Map<number, string | null>();

  constructor(
    private readonly owner: PageOwner,
    readonly index: number,
  ) {}

  writeBack(): number {
    const { table } = this.owner;
    const numbers = [...this.rows.keys()].sort((left, right) => left - right);
    const deleted = numbers.filter((rrn) => this.rows.get(rrn) === null);
    const changed = numbers.filter((rrn) => this.rows.get(rrn) !== null);
    if (deleted.length > 0) table.delete(deleted);
    if (changed.length > 0) {
      table.writeScattered(changed, Buffer.from(changed.map((rrn) => this.rows.get(rrn)).join(''), 'latin1'));
    }
    // Nothing is left that SQLite does not have.
    this.evicted();
    return numbers.length;
  }

  evicted(): void {
    this.owner.evicted(this);
  }
}
