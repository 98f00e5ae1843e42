// Keeps password guessing slow and cheap to turn away.

import { Refusal } from '../system/refusal.ts';
import { Queue } from '../workspaces/queue.ts';

const WINDOW_MILLISECONDS = 60_000;
const FAILURES_PER_USER = 10;
const FAILURES_IN_ALL = 60;
const MOST_WAITING = 100;

export class LogonLimit {
  private failures: { user: string; time: number }[] = [];
  private readonly turns = new Queue();
  private waiting = 0;

  constructor(private readonly now: () => number) {}

  /** Runs one password check at a time, so that guesses sent together cannot all start before the first fails. */
  async attempt(user: string, check: () => Promise<boolean>): Promise<boolean> {
    if (this.waiting >= MOST_WAITING) throw tooMany();
    this.waiting++;
    return this.turns.add(() => this.takeTurn(user, check).finally(() => this.waiting--));
  }

  private async takeTurn(user: string, check: () => Promise<boolean>): Promise<boolean> {
    const since = this.now() - WINDOW_MILLISECONDS;
    this.failures = this.failures.filter(({ time }) => time > since);
    const own = this.failures.filter((failure) => failure.user === user);
    if (own.length >= FAILURES_PER_USER || this.failures.length >= FAILURES_IN_ALL) throw tooMany();
    const passed = await check();
    if (!passed) this.failures.push({ user, time: this.now() });
    return passed;
  }
}

function tooMany(): Refusal {
  return new Refusal(429, 'too_many_logons', 'Too many logon attempts. Try again in a minute.');
}
