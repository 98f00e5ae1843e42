// A cursor over one access path, with IBM i's rules for positions and record locks.

import type { AccessPath } from './access-path.ts';
import { type CursorAreas, Outcome, type RecordCursor } from './cursor.ts';
import { Lock, type LockOwner } from './locks.ts';
import { ArrivalOrder, KeyOrder, type ReadOrder } from './read-order.ts';
import type { RecordSet } from './record-set.ts';
import { type RecordTransfer, transferFor } from './record-transfer.ts';
import { Span } from './rows.ts';

const Position = {
  start: 0,
  end: 1,
  /** Just before the order's current record, as after SETLL. */
  before: 2,
  on: 3,
  /** After a read for an equal key found none. Sequential reads give the end of the file. */
  exhausted: 4,
  /** After a random read found nothing. */
  lost: 5,
} as const;
type Position = (typeof Position)[keyof typeof Position];

export interface CursorOptions {
  /** Ignored for a path that has no keys. */
  keyed: boolean;
  areas: CursorAreas;
  owner: LockOwner;
  onClose?: () => void;
}

export class MemberCursor implements RecordCursor {
  rrn = 0;
  hasNulls = false;
  readonly conflict = { rrn: 0, holder: '', sameJob: false };
  private position: Position = Position.start;
  private readonly order: ReadOrder;
  private readonly transfer: RecordTransfer;
  private readonly lock: Lock;
  /** Whether the locked record has been read. A lock can also be handed over during a wait. */
  private updatable = false;
  private closed = false;
  private readonly onClose: (() => void) | undefined;

  constructor(
    private readonly records: RecordSet,
    private readonly path: AccessPath,
    { keyed, areas, owner, onClose }: CursorOptions,
  ) {
    const { blocks, layout } = records;
    const argument = new Span(areas.key.bytes, areas.key.offset);
    this.order =
      keyed && path.index ? new KeyOrder(blocks, path, path.index, argument) : new ArrivalOrder(blocks, path);
    this.transfer = transferFor(layout, path.definition.record, areas);
    this.lock = new Lock(owner);
    this.onClose = onClose;
    records.users++;
    path.users++;
  }

  positionAt(keyCount: number): Outcome {
    const rrn = this.order.search(keyCount, false);
    return this.positionBefore(rrn, rrn > 0 && this.order.found());
  }

  positionAfter(keyCount: number): Outcome {
    return this.positionBefore(this.order.search(keyCount, true), false);
  }

  positionAtRrn(rrn: number): Outcome {
    const found = this.order.from(rrn);
    return this.positionBefore(found, found === rrn);
  }

  positionAtStart(): Outcome {
    return this.moveTo(Position.start, Outcome.done);
  }

  positionAtEnd(): Outcome {
    return this.moveTo(Position.end, Outcome.done);
  }

  readNext(lock: boolean): Outcome {
    const rrn = this.next();
    return rrn > 0 ? this.read(rrn, lock) : this.ranOut(Position.end);
  }

  readPrevious(lock: boolean): Outcome {
    const rrn = this.previous();
    return rrn > 0 ? this.read(rrn, lock) : this.ranOut(Position.start);
  }

  readNextEqual(keyCount: number, lock: boolean): Outcome {
    return this.readEqual(this.next(), keyCount, lock);
  }

  readPreviousEqual(keyCount: number, lock: boolean): Outcome {
    return this.readEqual(this.previous(), keyCount, lock);
  }

  readByKey(keyCount: number, lock: boolean): Outcome {
    const rrn = this.withKey(keyCount);
    return rrn > 0 ? this.read(rrn, lock) : this.moveTo(Position.lost, Outcome.missing);
  }

  readByRrn(rrn: number, lock: boolean): Outcome {
    return this.order.exactly(rrn) > 0 ? this.read(rrn, lock) : this.moveTo(Position.lost, Outcome.missing);
  }

  write(): Outcome {
    const rrn = this.records.append(this.transfer.row(undefined));
    if (rrn === 0) return Outcome.duplicate;
    this.rrn = rrn;
    return Outcome.done;
  }

  writeAt(rrn: number): Outcome {
    const { records } = this;
    if (!(rrn >= 1 && rrn <= records.blocks.highest)) return Outcome.missing;
    if (records.blocks.row(rrn) || !records.put(rrn, this.transfer.row(undefined))) return Outcome.duplicate;
    this.rrn = rrn;
    return Outcome.done;
  }

  update(): Outcome {
    if (!this.updatable) return Outcome.notPositioned;
    const { records } = this;
    const { rrn } = this.lock;
    if (!records.replace(rrn, this.transfer)) return Outcome.duplicate;
    this.rrn = rrn;
    this.unlock();
    return Outcome.done;
  }

  delete(): Outcome {
    if (!this.updatable) return Outcome.notPositioned;
    this.rrn = this.lock.rrn;
    this.records.delete(this.rrn);
    this.unlock();
    return Outcome.done;
  }

  deleteByKey(keyCount: number): Outcome {
    return this.deleteFound(this.withKey(keyCount));
  }

  deleteByRrn(rrn: number): Outcome {
    return this.deleteFound(this.order.exactly(rrn));
  }

  unlock(): void {
    this.updatable = false;
    this.records.locks.free(this.lock);
  }

  whenFreed(wake: () => void): () => void {
    return this.records.locks.wait(this.lock, this.conflict.rrn, wake);
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.updatable = false;
    this.records.locks.abandon(this.lock);
    this.records.users--;
    this.path.users--;
    this.onClose?.();
  }

  private next(): number {
    const { position } = this;
    if (position === Position.on || position === Position.before) return this.order.next(position === Position.before);
    return position === Position.start ? this.order.first() : 0;
  }

  private previous(): number {
    const { position } = this;
    if (position === Position.on || position === Position.before) return this.order.previous();
    return position === Position.end ? this.order.last() : 0;
  }

  private withKey(keyCount: number): number {
    const rrn = this.order.search(keyCount, false);
    return rrn > 0 && this.order.found() ? rrn : 0;
  }

  private moveTo(position: Position, outcome: Outcome): Outcome {
    this.unlock();
    this.position = position;
    return outcome;
  }

  private positionBefore(rrn: number, equal: boolean): Outcome {
    if (rrn === 0) return this.moveTo(Position.end, Outcome.missing);
    this.order.accept();
    return this.moveTo(Position.before, equal ? Outcome.equal : Outcome.done);
  }

  private ranOut(position: Position): Outcome {
    if (this.position === Position.lost) return Outcome.notPositioned;
    return this.moveTo(this.position === Position.exhausted ? Position.exhausted : position, Outcome.missing);
  }

  private readEqual(rrn: number, keyCount: number, lock: boolean): Outcome {
    if (keyCount === 0 && this.position <= Position.end) return Outcome.notPositioned;
    return rrn > 0 && this.order.matches(keyCount) ? this.read(rrn, lock) : this.ranOut(Position.exhausted);
  }

  /** Moves onto the order's candidate, unless it is to be locked and cannot be. */
  private reach(rrn: number, lock: boolean): boolean {
    const { locks } = this.records;
    this.updatable = false;
    const holder = lock ? locks.take(this.lock, rrn) : undefined;
    if (holder) {
      this.conflict.rrn = rrn;
      this.conflict.holder = holder.owner.name;
      this.conflict.sameJob = holder.owner === this.lock.owner;
      return false;
    }
    if (!lock) locks.free(this.lock);
    this.order.accept();
    this.position = Position.on;
    this.rrn = rrn;
    this.updatable = lock;
    return true;
  }

  private read(rrn: number, lock: boolean): Outcome {
    if (!this.reach(rrn, lock)) return Outcome.locked;
    const row = this.records.blocks.row(rrn);
    if (!row) throw new Error(`An access path names record ${rrn}, which does not exist.`);
    this.hasNulls = this.transfer.read(row);
    return Outcome.done;
  }

  private deleteFound(rrn: number): Outcome {
    if (rrn === 0) return this.moveTo(Position.lost, Outcome.missing);
    return this.reach(rrn, true) ? this.delete() : Outcome.locked;
  }
}
