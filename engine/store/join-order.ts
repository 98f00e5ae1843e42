// The order of a join: the primary file's, and within it each secondary file's matching records.
// A joined record is named by one entry from each file, so its position survives changes to all of them.

import { Fault } from '../values/fault.ts';
import type { DerivedRecord, Join, LogicalFormat } from '../values/layout.ts';
import { checkedKeys } from './catalog.ts';
import { JoinedRow, overJoinedRow } from './joined-row.ts';
import type { Lane } from './lane.ts';
import type { Lacking } from './merged-order.ts';
import { type PathDefinition, PathKeys } from './path-keys.ts';
import type { ReadOrder } from './read-order.ts';
import { RecordMapping } from './record-mapping.ts';
import { defaultRow, type Layout, NULL_FLAG, type Span } from './rows.ts';

/** Null where a file gave its default values. */
type Entries = (Buffer | null)[];

interface Link {
  from: DerivedRecord;
  mapping: RecordMapping;
  values: Span;
}

function selectionOf(format: LogicalFormat): PathDefinition {
  return { keys: [], unique: false, duplicates: 'FIFO', selection: format.selection, record: overJoinedRow(format) };
}

export class JoinOrder implements ReadOrder {
  /** The candidate. */
  readonly joined: JoinedRow;
  private readonly filter: PathKeys;
  private readonly links: Link[];
  private readonly defaulted: boolean[];
  private current: Entries = [];
  private searchedCount = 0;

  constructor(
    private readonly lanes: Lane[],
    format: LogicalFormat,
    private readonly join: Join,
    public argument: Span,
    private readonly isKeyed: boolean,
    private readonly lacking: Lacking,
  ) {
    this.joined = new JoinedRow(lanes.map(({ source }) => source.records.layout));
    const { layout } = this.joined;
    this.filter = new PathKeys(layout, selectionOf(format));
    this.links = join.links.map(({ from }) => ({
      from,
      mapping: new RecordMapping(layout, overJoinedRow(from)),
      values: defaultRow(from),
    }));
    this.defaulted = lanes.map(() => false);
  }

  first(): number {
    return this.enter(0, false, true);
  }

  last(): number {
    return this.enter(0, true, true);
  }

  next(inclusive: boolean): number {
    return this.resume(0, false, inclusive) ? this.lanes[0].rrn : 0;
  }

  previous(): number {
    return this.resume(0, true, false) ? this.lanes[0].rrn : 0;
  }

  exactly(rrn: number): number {
    return this.from(rrn) === rrn ? rrn : 0;
  }

  /** Record numbers are those of the primary file. */
  from(rrn: number): number {
    const [{ argument, entry }] = this.lanes;
    if (this.isKeyed) throw this.lacking('Access by record number to a join that is open by key');
    if (rrn > this.lanes[0].source.records.blocks.highest) return 0;
    argument.writeUInt32BE(Math.max(rrn, 0));
    return this.enter(entry.length, false, true);
  }

  search(keyCount: number, after: boolean): number {
    this.searchedCount = keyCount;
    return this.enter(this.encode(keyCount), false, !after);
  }

  found(): boolean {
    return this.matches(this.searchedCount);
  }

  matches(keyCount: number): boolean {
    const [primary] = this.lanes;
    const length = this.encode(keyCount);
    if (keyCount > 0) return primary.startsWith(primary.argument, length);
    return primary.startsWith(this.current[0] ?? primary.entry, primary.keys.keyLength);
  }

  accept(): void {
    this.current = this.lanes.map(({ entry }, level) => (this.defaulted[level] ? null : Buffer.from(entry)));
  }

  mark(): () => void {
    const { current } = this;
    return () => {
      this.current = current;
    };
  }

  private encode(keyCount: number): number {
    const [{ keys, argument }] = this.lanes;
    if (!this.isKeyed) throw new Fault('SFX3001');
    return keys.encodeArgument(argument, this.argument, keyCount, 0);
  }

  /** Starts at the primary record that the first `length` bytes of its lane's argument lead to. */
  private enter(length: number, backward: boolean, inclusive: boolean): number {
    const [primary] = this.lanes;
    const isFound = primary.step(primary.argument, length, backward, inclusive) && this.scan(0, 0, backward);
    return isFound ? primary.rrn : 0;
  }

  /** Puts the values that a file's records must have in its lane's argument. Gives their length, or -1 for a null. */
  private wanted(level: number): number {
    if (level === 0) return 0;
    const { from, mapping, values } = this.links[level - 1];
    const failed = mapping.read(values, this.joined.row);
    if (failed) throw new Fault('CPF5029', failed[0].name);
    if (values.bytes.includes(NULL_FLAG, from.length)) return -1;
    const { keys, argument } = this.lanes[level];
    return keys.encodeArgument(argument, values, from.fields.length, 0);
  }

  private load(level: number, isDefault: boolean): void {
    const { source, rrn } = this.lanes[level];
    this.defaulted[level] = isDefault;
    this.joined.set(level, isDefault ? undefined : source.records.blocks.row(rrn));
  }

  /** Completes the candidate with the first or last records that the files from `level` on have for it. */
  private complete(level: number, backward: boolean): boolean {
    const lane = this.lanes[level];
    if (!lane) return this.filter.selects(this.joined.row);
    const length = this.wanted(level);
    if (length >= 0 && lane.step(lane.argument, length, backward, true) && lane.startsWith(lane.argument, length)) {
      return this.scan(level, length, backward);
    }
    if (!this.join.defaults) return false;
    this.load(level, true);
    return this.complete(level + 1, backward);
  }

  /** Tries the lane's entry and those beyond it, for as long as they match. */
  private scan(level: number, length: number, backward: boolean): boolean {
    const lane = this.lanes[level];
    while (lane.startsWith(lane.argument, length)) {
      this.load(level, false);
      if (this.complete(level + 1, backward)) return true;
      if (!lane.step(lane.entry, lane.entry.length, backward, false)) break;
    }
    return false;
  }

  /** Goes on from the current record, whose parts before `level` are in the candidate already. */
  private resume(level: number, backward: boolean, inclusive: boolean): boolean {
    const [lane, entry] = [this.lanes[level], this.current[level]];
    if (!lane) return inclusive && this.filter.selects(this.joined.row);
    if (!entry) {
      this.load(level, true);
      return this.resume(level + 1, backward, inclusive);
    }
    const length = this.wanted(level);
    if (length < 0 || !lane.step(entry, entry.length, backward, true)) return false;
    if (lane.startsWith(entry, entry.length) && lane.startsWith(lane.argument, length)) {
      this.load(level, false);
      if (this.resume(level + 1, backward, inclusive)) return true;
      if (!lane.step(entry, entry.length, backward, false)) return false;
    }
    return this.scan(level, length, backward);
  }
}

/** Throws BadDescription if the join's fields or selection cannot be built over the files. */
export function checkJoin(files: readonly Layout[], format: LogicalFormat): void {
  const { layout } = new JoinedRow(files);
  checkedKeys(layout, selectionOf(format));
  for (const { from } of format.join?.links ?? []) new RecordMapping(layout, overJoinedRow(from));
}
