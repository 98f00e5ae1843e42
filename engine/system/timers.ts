// Callbacks that wait for a deadline on one time line.

interface Timer {
  deadline: number;
  fire: () => void;
}

export class Timers {
  private readonly timers = new Set<Timer>();
  /** No timer is due before this. */
  private earliest = Number.POSITIVE_INFINITY;

  constructor(private readonly now: () => number) {}

  get next(): number | undefined {
    return this.timers.size > 0 ? this.earliest : undefined;
  }

  /** Returns a function that cancels it. */
  add(deadline: number, fire: () => void): () => void {
    const timer = { deadline, fire };
    this.timers.add(timer);
    this.earliest = Math.min(this.earliest, deadline);
    return () => this.timers.delete(timer);
  }

  fireDue(): void {
    if (this.timers.size === 0) return;
    const now = this.now();
    if (now < this.earliest) return;
    const due = [...this.timers].filter(({ deadline }) => deadline <= now);
    for (const timer of due.sort((left, right) => left.deadline - right.deadline)) {
      if (this.timers.delete(timer)) timer.fire();
    }
    this.earliest = Number.POSITIVE_INFINITY;
    for (const { deadline } of this.timers) this.earliest = Math.min(this.earliest, deadline);
  }
}
