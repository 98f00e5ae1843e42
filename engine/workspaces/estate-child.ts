// The front process's handle on one child process that holds an estate.

import { type ChildProcess, fork } from 'node:child_process';
import { Refusal } from '../system/refusal.ts';
import type { ChildReply, Order } from './protocol.ts';
import { GUEST_STACK_MEGABYTES } from './stack-size.ts';

/** A child needs the time zone, somewhere for temporary files and, on Windows, the system folder. */
const INHERITED_VARIABLES = ['TZ', 'TMPDIR', 'TEMP', 'SystemRoot'];

/** How long a child has to close its estate before it is killed. */
const GRACE_MILLISECONDS = 5000;

const MOST_CALLS_IN_FLIGHT = 10_000;

export class EstateChild {
  /** Resolves with how the process ended. */
  readonly ended: Promise<string>;
  private readonly process: ChildProcess;
  private readonly pending = new Map<number, { resolve(json: string): void; reject(refusal: Refusal): void }>();
  private lastId = 0;
  private ending: string | undefined;

  constructor(entry: string) {
    this.process = fork(entry, {
      env: Object.fromEntries(INHERITED_VARIABLES.map((name) => [name, process.env[name]])),
      execArgv: [`--stack-size=${GUEST_STACK_MEGABYTES * 1024}`],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc', 'pipe'],
    });
    this.process.on('message', (reply: ChildReply) => this.settle(reply));
    this.ended = new Promise<string>((resolve) => {
      this.process.once('exit', (status, signal) => resolve(signal ?? `status ${status}`));
      this.process.on('error', (error) => resolve(error.message));
    }).then((how) => {
      this.ending = how;
      for (const call of this.pending.values()) call.reject(lost(how));
      this.pending.clear();
      return how;
    });
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  async send(order: Order): Promise<string> {
    if (this.ending !== undefined) throw lost(this.ending);
    if (this.pending.size >= MOST_CALLS_IN_FLIGHT) {
      throw new Refusal(429, 'estate_busy', `The estate already has ${MOST_CALLS_IN_FLIGHT} calls in progress.`);
    }
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      this.pending.set(id, { resolve, reject });
      // A send fails only when the child is going, and its end then answers the call.
      this.process.send({ id, ...order }, (error) => error && this.process.kill('SIGKILL'));
    });
  }

  async stop(): Promise<void> {
    const deadline = setTimeout(() => this.process.kill('SIGKILL'), GRACE_MILLISECONDS);
    if (this.process.connected) this.process.disconnect();
    await this.ended;
    clearTimeout(deadline);
  }

  private settle(reply: ChildReply): void {
    const call = this.pending.get(reply.id);
    this.pending.delete(reply.id);
    if ('json' in reply) call?.resolve(reply.json);
    else call?.reject(new Refusal(reply.status, reply.code, reply.message));
  }
}

function lost(how: string): Refusal {
  return new Refusal(
    503,
    'estate_stopped',
    `The estate's process ended (${how}) during this call. The call may have taken effect in part: check before repeating it.`,
  );
}
