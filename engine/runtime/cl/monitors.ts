// What a CL program does with an escape message: MONMSG, then the function check, then the inquiry.

import type { Job } from '../../system/job.ts';
import type { Escape, Message } from '../../system/messages.ts';
import type { Steps } from '../../system/steps.ts';
import type { ByteString } from '../../values/ebcdic.ts';
import type { Arguments } from '../../values/storage.ts';

export interface Monitor {
  /** A generic id is given without its trailing zeros. */
  prefixes: string[];
  data: ByteString;
  /** What the compiled code does next: one of its own numbers, or CARRY_ON. */
  action: number;
}

export const CARRY_ON = -1;
export const RETRY = -2;

export type Model = 'OPM' | 'ILE';

function findMonitor({ id, data }: Message, own: Monitor[], general: Monitor[]): Monitor | undefined {
  return [...own, ...general].find(
    (monitor) => monitor.prefixes.some((prefix) => id.startsWith(prefix)) && data.startsWith(monitor.data),
  );
}

/** A status or notify message ends its sender only if it is monitored for, so the sender must be able to ask. */
export function clWatch({ frame }: Job, own: Monitor[], general: Monitor[]): void {
  frame.monitors = (message): boolean => findMonitor(message, own, general) !== undefined;
}

/** Gives the action of the first monitor that takes the escape, or the one that the reply to the inquiry asks for. */
export function* clHandle(job: Job, caught: Escape, own: Monitor[], general: Monitor[], model: Model): Steps<number> {
  // An escape that passes through many callers meets no loop, which is where fuel is otherwise tested.
  if (job.fuel < 0) yield;
  const { frame } = job;
  const taking = (message: Message): Monitor | undefined => findMonitor(message, own, general);
  const { message } = caught;
  const values = [message.id, frame.program, frame.statement];
  const monitor =
    taking(message) ?? (message.id === 'CPF9999' ? undefined : taking(job.send('CPF9999', 'ESCAPE', values)));
  if (monitor) return monitor.action;
  for (;;) {
    const reply = (yield* job.inquire(model === 'ILE' ? 'CPA0702' : 'CPA0701', values)).trim().toUpperCase();
    if (reply === 'I') return CARRY_ON;
    if (reply === 'R') return RETRY;
    if (reply === 'D') job.unsupported('A CL program dump');
    if (reply === 'C' || reply === 'D') throw job.escape(model === 'ILE' ? 'CEE9901' : 'CPF9999', values, frame.caller);
  }
}

/** An original-model CL program must be given exactly the parameters that it declares. */
export function clRequireParameters(job: Job, given: Arguments, declared: number): void {
  if (given.length === declared) return;
  job.send('CPD0172', 'DIAG', [], job.frame.caller);
  throw job.escape('CPF0001', ['CALL'], job.frame.caller);
}
