// One file's view of a member: its record, its selection and, if it has keys, the index that keeps their order.

import { IndexPlace, type KeyIndex } from './key-index.ts';
import type { PathDefinition, PathKeys } from './path-keys.ts';
import { compareBytes, copyBytes, type Span } from './rows.ts';

export class AccessPath {
  /** While the index is being built, it takes no notice of records past this one. */
  builtTo = Number.POSITIVE_INFINITY;
  /** Whether key order is still arrival order, as after a load or a reorganisation. A scan then needs no keys. */
  followsArrival = true;
  /** How many cursors and commands are reading through it. */
  users = 0;
  private readonly removed: Buffer;
  private readonly added: Buffer;
  private readonly probe: Buffer;
  private readonly found: IndexPlace | undefined;
  private removing = false;
  private adding = false;

  constructor(
    readonly id: number,
    readonly definition: PathDefinition,
    readonly keys: PathKeys,
    /** Absent for a path in arrival order. */
    readonly index: KeyIndex | undefined,
  ) {
    this.removed = Buffer.alloc(keys.entryLength);
    this.added = Buffer.alloc(keys.entryLength);
    this.probe = Buffer.alloc(keys.entryLength);
    this.found = index && definition.unique ? new IndexPlace(index) : undefined;
  }

  /** Works out what a change to a record does here, without doing it. False if it would duplicate a unique key. */
  prepare(rrn: number, before: Span | undefined, after: Span | undefined): boolean {
    const { keys, removed, added, found } = this;
    this.removing = false;
    this.adding = false;
    if (!this.index || rrn > this.builtTo || (before && after && keys.agree(before, after))) return true;
    this.removing = before !== undefined && keys.encode(removed, before, rrn);
    this.adding = after !== undefined && keys.encode(added, after, rrn);
    if (!found || !this.adding) return true;
    if (this.removing && compareBytes(removed, 0, added, 0, keys.keyLength) === 0) return true;
    // Files are mostly loaded in key order.
    if (this.index.leafEndingBefore(added, keys.keyLength)) return true;
    copyBytes(this.probe, 0, added, 0, keys.keyLength);
    return !(found.seek(this.probe) && found.startsWith(added, keys.keyLength));
  }

  /** After `prepare` gave false: the record that has the key already. */
  get duplicateRrn(): number {
    const leaf = this.found?.leaf;
    return leaf ? this.keys.rrnOf(leaf.entries, (this.found?.place ?? 0) * this.keys.entryLength) : 0;
  }

  /** Makes the change last prepared. `newest` tells that no record in the path has a higher number. */
  apply(newest: boolean): void {
    if (this.removing) this.index?.remove(this.removed);
    if (this.adding && !(this.index?.insert(this.added) && newest)) this.followsArrival = false;
  }
}
