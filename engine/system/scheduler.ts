// The cooperative scheduler. It switches on fuel and waits only, so the same jobs always interleave the same way.

import type { Clock } from './clock.ts';
import type { Job } from './job.ts';
import type { Steps, Wait } from './steps.ts';

export const SLICE_FUEL = 100_000;

interface Task {
  job: Job;
  steps: Steps;
  /** What its yield gives back. */
  woken: boolean;
  /** Makes what to throw into the job at its next turn. */
  interrupt?: () => unknown;
  wait?: { deadline: number; withdraw?: () => void };
}

export class Scheduler {
  /** Called when a job becomes ready or starts to wait, so that the host can give the scheduler time. */
  onChange: (job: Job) => void = () => {};
  private readonly tasks = new Map<Job, Task>();
  /** In the order of their turns. */
  private readonly ready = new Set<Task>();
  private readonly timed = new Set<Task>();
  /** No timed wait ends before this. */
  private earliest = Number.POSITIVE_INFINITY;

  constructor(private readonly clock: Clock) {}

  get hasReadyJob(): boolean {
    return this.ready.size > 0;
  }

  /** When `runSlice` should be called again at the latest, if no job is ready. */
  get nextDeadline(): number | undefined {
    return this.timed.size > 0 ? this.earliest : undefined;
  }

  /** `steps` must catch whatever is thrown in it, and begins at once, up to its first yield. */
  start(job: Job, steps: Steps): void {
    const task: Task = { job, steps, woken: true };
    this.tasks.set(job, task);
    this.follow(task, steps.next(true));
  }

  /** Throws `cause()` into a job that is not the one running. Tells whether the job was running anything. */
  interrupt(job: Job, cause: () => unknown): boolean {
    const task = this.tasks.get(job);
    if (!task) return false;
    task.interrupt = cause;
    this.makeReady(task, true);
    return true;
  }

  /** Gives the next ready job one turn. Tells whether there was one. */
  runSlice(): boolean {
    this.expireWaits();
    const [task] = this.ready;
    if (!task) return false;
    this.ready.delete(task);
    const { job, steps, interrupt } = task;
    task.interrupt = undefined;
    job.fuel = SLICE_FUEL;
    this.follow(task, interrupt ? steps.throw(interrupt()) : steps.next(task.woken));
    return true;
  }

  private follow(task: Task, { done, value }: IteratorResult<Wait | undefined, void>): void {
    if (done) this.tasks.delete(task.job);
    else if (value) this.suspend(task, value);
    else this.makeReady(task, true);
  }

  private suspend(task: Task, { timeoutMs = Number.POSITIVE_INFINITY, subscribe }: Wait): void {
    const wait: Task['wait'] = { deadline: this.clock.now() + timeoutMs };
    task.wait = wait;
    if (Number.isFinite(timeoutMs)) this.timed.add(task);
    this.earliest = Math.min(this.earliest, wait.deadline);
    wait.withdraw = subscribe?.(() => {
      if (task.wait === wait) this.makeReady(task, true);
    });
    this.onChange(task.job);
  }

  private makeReady(task: Task, woken: boolean): void {
    task.wait?.withdraw?.();
    task.wait = undefined;
    task.woken = woken;
    this.timed.delete(task);
    this.ready.add(task);
    this.onChange(task.job);
  }

  private expireWaits(): void {
    if (this.timed.size === 0) return;
    const now = this.clock.now();
    if (now < this.earliest) return;
    this.earliest = Number.POSITIVE_INFINITY;
    for (const task of this.timed) {
      const deadline = task.wait?.deadline ?? now;
      if (deadline <= now) this.makeReady(task, false);
      else this.earliest = Math.min(this.earliest, deadline);
    }
  }
}
