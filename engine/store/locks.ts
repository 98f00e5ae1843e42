// Record locks for update. Readers that do not lock never wait, as on IBM i.

/** A job, as far as locks need to know it. */
export interface LockOwner {
  readonly name: string;
}

/** The one lock that an open file can hold. */
export class Lock {
  /** 0 while none is held. */
  rrn = 0;
  /** Its place among the held locks. */
  slot = 0;

  constructor(readonly owner: LockOwner) {}
}

interface Waiter {
  lock: Lock;
  rrn: number;
  wake: () => void;
}

export class RecordLocks {
  /** The first `count` are held. So few are held at once that a scan beats a map. */
  private readonly held: Lock[] = [];
  private count = 0;
  private waiters: Waiter[] = [];

  holderOf(rrn: number): Lock | undefined {
    for (let slot = 0; slot < this.count; slot++) if (this.held[slot].rrn === rrn) return this.held[slot];
    return undefined;
  }

  /** Frees whatever else `lock` holds, then takes the record or gives the lock that is in the way. */
  take(lock: Lock, rrn: number): Lock | undefined {
    if (lock.rrn === rrn) return undefined;
    this.free(lock);
    const holder = this.holderOf(rrn);
    if (holder) return holder;
    lock.rrn = rrn;
    lock.slot = this.count++;
    this.held[lock.slot] = lock;
    return undefined;
  }

  free(lock: Lock): void {
    const { rrn } = lock;
    if (rrn === 0) return;
    const last = this.held[--this.count];
    this.held[lock.slot] = last;
    last.slot = lock.slot;
    lock.rrn = 0;
    if (this.waiters.length > 0) this.handOver(rrn);
  }

  /** Queues for a record. Gives a function that leaves the queue. */
  wait(lock: Lock, rrn: number, wake: () => void): () => void {
    const waiter = { lock, rrn, wake };
    this.waiters.push(waiter);
    if (!this.holderOf(rrn)) this.handOver(rrn);
    return () => {
      this.waiters = this.waiters.filter((other) => other !== waiter);
    };
  }

  /** Frees the lock and takes it out of any queue. */
  abandon(lock: Lock): void {
    this.waiters = this.waiters.filter((waiter) => waiter.lock !== lock);
    this.free(lock);
  }

  /** The first in the queue gets the record at once, or a job that locks it in a loop would starve the others. */
  private handOver(rrn: number): void {
    const index = this.waiters.findIndex((waiter) => waiter.rrn === rrn);
    if (index < 0) return;
    const [{ lock, wake }] = this.waiters.splice(index, 1);
    this.take(lock, rrn);
    wake();
  }
}
