// Exclusive locks on objects. A job may take one several times, and its end frees them all.

import type { Job } from './job.ts';
import type { SystemObject } from './objects.ts';
import type { Steps } from './steps.ts';

interface Lock {
  holder: Job;
  count: number;
  waiters: Set<() => void>;
}

export class ObjectLocks {
  private readonly locks = new Map<SystemObject, Lock>();

  heldByAnother(job: Job, object: SystemObject): boolean {
    return (this.locks.get(object)?.holder ?? job) !== job;
  }

  /** Gives false if the job's default wait time ran out. */
  *acquire(job: Job, object: SystemObject): Steps<boolean> {
    const { scheduler } = job.estate;
    const deadline = scheduler.now() + job.attributes.defaultWaitSeconds * 1000;
    for (;;) {
      const lock = this.locks.get(object) ?? { holder: job, count: 0, waiters: new Set() };
      if (lock.holder === job) {
        lock.count++;
        this.locks.set(object, lock);
        return true;
      }
      const subscribe = (wake: () => void): (() => void) => {
        lock.waiters.add(wake);
        return () => lock.waiters.delete(wake);
      };
      if (!(yield { reason: 'lock', timeoutMs: deadline - scheduler.now(), subscribe })) return false;
    }
  }

  release(job: Job, object: SystemObject): void {
    const lock = this.locks.get(object);
    if (lock?.holder === job && --lock.count === 0) this.free(object, lock);
  }

  releaseAll(job: Job): void {
    for (const [object, lock] of this.locks) if (lock.holder === job) this.free(object, lock);
  }

  private free(object: SystemObject, lock: Lock): void {
    this.locks.delete(object);
    for (const wake of [...lock.waiters]) wake();
  }
}
