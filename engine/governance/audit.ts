// The audit trail: one line of JSON for each call that may have changed something.

import { appendFileSync, openSync } from 'node:fs';

/** Metadata only. Arguments and results hold estate data and secrets, so only their sizes are here. */
export interface AuditEvent {
  time: string;
  user: string;
  credential: string;
  door: string;
  tool: string;
  /** `ok`, or the code of the refusal. */
  outcome: string;
  milliseconds: number;
  requestBytes: number;
  replyBytes: number;
}

/** All that is kept of a call on the ephemeral lane. */
export type EphemeralEvent = Pick<AuditEvent, 'time' | 'tool' | 'requestBytes' | 'replyBytes'> & { lane: 'ephemeral' };

export class AuditLog {
  private readonly descriptor: number;

  constructor(path: string) {
    this.descriptor = openSync(path, 'a', 0o600);
  }

  /** Synchronous, so that no reply is sent for a call that the trail lacks. */
  record(event: AuditEvent | EphemeralEvent): void {
    const line = JSON.stringify(event);
    try {
      appendFileSync(this.descriptor, `${line}\n`);
    } catch (error) {
      // The call has already taken effect, and failing it now would tell the caller otherwise.
      console.error(`The audit trail could not be written (${error}): ${line}`);
    }
  }
}
