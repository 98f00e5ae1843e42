// The records of several access paths in one order: by the keys that they have in common, then path by path.

import type { Lane } from './lane.ts';
import type { ReadOrder } from './read-order.ts';
import { compareBytes, type Span } from './rows.ts';

/** Gives what to throw for an operation that the engine lacks. */
export type Lacking = (operation: string) => unknown;

export interface Merging {
  /** How many key fields merge two lanes, given the lower index first. */
  sharedKeys(first: number, second: number): number;
  /** Whether records can be found by key. */
  searchable: boolean;
  lacking: Lacking;
}

export class MergedOrder implements ReadOrder {
  /** Which lanes take part in searches. */
  readonly allowed: boolean[];
  /** The candidate's lane. */
  candidate = 0;
  private currentLane = 0;
  private readonly current: Buffer;
  /** For each two lanes, the length of the start that their entries are compared by. */
  private readonly shared: number[][];
  private searchedCount = 0;

  constructor(
    private readonly lanes: Lane[],
    private readonly merging: Merging,
    public argument: Span,
  ) {
    this.allowed = lanes.map(() => true);
    this.current = Buffer.alloc(Math.max(...lanes.map(({ entry }) => entry.length)));
    this.shared = lanes.map(({ keys }, one) =>
      lanes.map((_, other) => keys.prefixLength(merging.sharedKeys(Math.min(one, other), Math.max(one, other)))),
    );
  }

  first(): number {
    return this.nearest(false, (lane) => lane.step(this.current, 0, false, true));
  }

  last(): number {
    return this.nearest(true, (lane) => lane.step(this.current, 0, true, true));
  }

  next(inclusive: boolean): number {
    return this.beside(false, inclusive);
  }

  previous(): number {
    return this.beside(true, false);
  }

  exactly(): number {
    throw this.merging.lacking('Access by record number across several members');
  }

  from(): number {
    return this.exactly();
  }

  search(keyCount: number, after: boolean): number {
    this.requireKeys();
    this.searchedCount = keyCount;
    return this.nearest(false, (lane) => lane.step(lane.argument, this.encode(lane, keyCount), false, !after));
  }

  found(): boolean {
    return this.matches(this.searchedCount);
  }

  matches(keyCount: number): boolean {
    this.requireKeys();
    const lane = this.lanes[this.candidate];
    if (keyCount === 0) return lane.startsWith(this.current, this.shared[this.candidate][this.currentLane]);
    return lane.startsWith(lane.argument, this.encode(lane, keyCount));
  }

  accept(): void {
    this.currentLane = this.candidate;
    this.lanes[this.candidate].entry.copy(this.current);
  }

  mark(): () => void {
    const [lane, entry] = [this.currentLane, Buffer.from(this.current)];
    return () => {
      this.currentLane = lane;
      entry.copy(this.current);
    };
  }

  private requireKeys(): void {
    if (!this.merging.searchable) throw this.merging.lacking('Access by key to one member after another');
  }

  private encode(lane: Lane, keyCount: number): number {
    return lane.keys.encodeArgument(lane.argument, this.argument, keyCount, 0);
  }

  private beside(backward: boolean, inclusive: boolean): number {
    const { current, currentLane } = this;
    return this.nearest(backward, (lane, index) =>
      index === currentLane
        ? lane.step(current, lane.entry.length, backward, inclusive)
        : lane.step(current, this.shared[index][currentLane], backward, index < currentLane === backward),
    );
  }

  /** Moves each lane, and takes the first or last of the entries that they reach. */
  private nearest(backward: boolean, move: (lane: Lane, index: number) => boolean): number {
    const { lanes } = this;
    let best = -1;
    for (let index = 0; index < lanes.length; index++) {
      if (!this.allowed[index] || !move(lanes[index], index)) continue;
      const isBefore =
        best >= 0 && compareBytes(lanes[index].entry, 0, lanes[best].entry, 0, this.shared[index][best]) < 0;
      if (best < 0 || isBefore !== backward) best = index;
    }
    if (best < 0) return 0;
    this.candidate = best;
    return lanes[best].rrn;
  }
}
