// The life of an RPG program in a job: its start and end, its status codes, and its default error handler.

import type { Frame } from '../../system/call-stack.ts';
import type { DataArea } from '../../system/data-areas.ts';
import { unlockDataArea } from '../../system/data-areas.ts';
import type { Job } from '../../system/job.ts';
import { describeMessage } from '../../system/message-catalog.ts';
import type { Escape, Message } from '../../system/messages.ts';
import type { Steps } from '../../system/steps.ts';
import { type ByteString, fromEbcdic, toEbcdic } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import type { Arguments, Pointer } from '../../values/storage.ts';
import { callProgram, onReclaim } from '../calls.ts';
import type { RpgFile } from './file.ts';
import { StatusStructure } from './status-structure.ts';
import { dateOf } from './temporal.ts';

const CALL_FAILED = 202;
const CALLEE_MISSING = 211;
const UNCLASSIFIED = 9999;
const MAX_REMEMBERED_NAMES = 1000;

const MACHINE_STATUS: Record<string, number | undefined> = {
  MCH0601: 222,
  MCH0603: 121,
  MCH1202: 907,
  MCH1206: 103,
  MCH1210: 103,
  MCH1211: 102,
  MCH1214: 102,
  MCH3401: CALLEE_MISSING,
  MCH3402: 222,
  MCH3601: 222,
  MCH4429: CALL_FAILED,
  SFX1001: CALLEE_MISSING,
};

/** These come from a callee even when it is part of the same program. */
const SENT_TO_CALLER = ['CEE9901', 'RNX8888', 'RNX9001', 'SFX2101'];

/** Whether the RPG program that returned last in this job did so with LR on. */
class LastReturn {
  ended = false;
}

export class RpgProgram {
  status = 0;
  /** The file of the last error, if it was a file error. */
  failedFile: RpgFile | undefined = undefined;
  /** The system's own message behind the error about to be raised. */
  cause: Message | undefined = undefined;
  /** The job date when the program started, as yyyymmdd. */
  date = 0;
  /** Initialised, and not yet ended with LR on. */
  active = false;
  /** The program's call stack entry, while it runs. */
  frame: Frame | undefined = undefined;
  parameterCount = 0;
  structure: StatusStructure | undefined = undefined;
  lastError: { error: Escape; frame: Frame } | undefined = undefined;
  readonly files: RpgFile[] = [];
  readonly lockedAreas = new Map<string, DataArea>();
  readonly callees = new Map<ByteString, { name: string; library?: string }>();
  readonly lastReturn: LastReturn;

  constructor(
    readonly job: Job,
    readonly hasCycle: boolean,
  ) {
    this.lastReturn = job.attached(LastReturn);
  }

  /** Closes its files and frees its data areas, so that the next call starts afresh. */
  end(): void {
    for (const file of this.files) file.close();
    for (const area of this.lockedAreas.values()) unlockDataArea(this.job, area);
    this.lockedAreas.clear();
    this.active = false;
  }

  /** For a call that ends in an error. A linear-main program keeps its state even then. */
  readonly cancel = (): void => {
    this.frame = undefined;
    if (this.hasCycle) this.end();
  };
}

export function newProgram(job: Job, hasCycle: boolean): RpgProgram {
  const program = new RpgProgram(job, hasCycle);
  onReclaim(job, () => program.end());
  return program;
}

/** Gives whether the program must be initialised. */
export function enterProgram(program: RpgProgram, parameters: Arguments): boolean {
  const { job } = program;
  if (program.frame && program.hasCycle) throw job.escape('RNX8888', [job.frame.program], job.frame.caller);
  program.frame = job.frame;
  job.frame.onCancel = program.cancel;
  program.parameterCount = parameters.length;
  if (program.active) program.structure?.noteCall();
  return !program.active;
}

export function startProgram(program: RpgProgram, structure: Pointer | null, size: number): void {
  program.active = true;
  program.status = 0;
  program.date = dateOf(program.job.date);
  program.structure = structure ? new StatusStructure(program, structure, size) : undefined;
  for (const file of program.files) file.feedback?.reset();
}

export function leaveProgram(program: RpgProgram, ends: boolean): void {
  program.frame = undefined;
  program.lastReturn.ended = ends;
  if (ends) program.end();
}

export function calleeEnded(job: Job): boolean {
  return job.attached(LastReturn).ended;
}

export function programDate(program: RpgProgram): number {
  return program.date;
}

export function statusOf(subject: RpgProgram | RpgFile): number {
  return subject.status;
}

export function clearStatus(program: RpgProgram): void {
  program.status = 0;
}

export function statusMessageId(prefix: 'RNX' | 'RNQ', status: number): string {
  return prefix + `${status}`.padStart(4, '0');
}

export function raiseStatus(status: number): never {
  throw new Fault(statusMessageId('RNX', status));
}

function statusFor({ message, target }: Escape, frame: Frame): number {
  if (target !== frame || message.from !== frame.program || SENT_TO_CALLER.includes(message.id)) return CALL_FAILED;
  return message.id.startsWith('RNX') ? Number(message.id.slice(3)) : (MACHINE_STATUS[message.id] ?? UNCLASSIFIED);
}

/** Every handler starts here. An error that passes through several handlers of one procedure is noted once. */
export function noteError(program: RpgProgram, error: Escape): number {
  const { frame } = program.job;
  if (program.lastError?.error === error && program.lastError.frame === frame) return program.status;
  program.status = statusFor(error, frame);
  if (program.status < 1000 || program.status === UNCLASSIFIED) program.failedFile = undefined;
  program.structure?.noteError(program.cause ?? error.message, error.target.statement);
  program.cause = undefined;
  program.lastError = { error, frame };
  return program.status;
}

export function failedOn(program: RpgProgram, file: RpgFile | undefined): boolean {
  return program.failedFile === file;
}

/** For ON-EXCP. With a `frame`, only a message that was sent to it counts. */
export function isException({ message, target }: Escape, ids: string[], frame: Frame | undefined): boolean {
  return (!frame || target === frame) && (ids.length === 0 || ids.includes(message.id));
}

/** The escape that the caller of a program gets when the program does not handle an error. */
function unmonitored({ job }: RpgProgram, id: string, statement: number): Escape {
  const { program, caller } = job.frame;
  return job.escape('CEE9901', [id, program, statement], caller);
}

/** A cycle-main program asks the operator first. The replies that would let it go on are not implemented. */
export function* handleByDefault(program: RpgProgram, error: Escape): Steps {
  const { job, status } = program;
  const { statement } = error.target;
  if (program.hasCycle && error.message.id !== 'SFX1001') {
    const id = statusMessageId('RNQ', status);
    const values = [job.frame.program, job.frame.library, job.frame.statement];
    const reply = yield* job.inquire(describeMessage(id) ? id : 'RNQ9999', values);
    if (!/^[CDFS]$/i.test(reply)) job.unsupported(`The reply ${reply} to ${id}`);
  }
  throw unmonitored(program, error.message.id, statement);
}

export function* haltProgram(program: RpgProgram, status: number, indicator: string): Steps {
  const { job } = program;
  program.status = status;
  const error = job.escape(statusMessageId('RNX', status), [indicator]);
  yield* handleByDefault(program, error);
}

/** ENDSR '*CANCL'. */
export function cancelProgram(program: RpgProgram): never {
  const { job, status } = program;
  job.send('RNX9001', 'ESCAPE', [`${status}`.padStart(5, '0'), job.frame.program]);
  throw unmonitored(program, 'RNX9001', job.frame.statement);
}

/** A subprocedure's *PSSR has reached its end. */
export function abandonProcedure({ job, status }: RpgProgram): never {
  throw job.escape('RNX9001', [`${status}`.padStart(5, '0'), job.frame.procedure], job.frame.caller);
}

export function missingReturn(job: Job): never {
  throw job.escape('SFX2101', [job.frame.procedure], job.frame.caller);
}

/** A name, after its library and a slash if it has one. Letter case counts, as on the system. */
export function qualifiedName(stored: ByteString): { name: string; library?: string } {
  const [name, library] = fromEbcdic(stored)
    .split('/')
    .map((part) => part.trim())
    .reverse();
  return { name, library: library === '*LIBL' ? undefined : library };
}

export function callNamed(program: RpgProgram, stored: ByteString, parameters: Arguments): Steps {
  let callee = program.callees.get(stored);
  if (!callee) {
    callee = qualifiedName(stored);
    if (program.callees.size < MAX_REMEMBERED_NAMES) program.callees.set(stored, callee);
  }
  program.lastReturn.ended = false;
  return callProgram(program.job, callee.name, callee.library, parameters);
}

export function argumentCount(items: readonly unknown[]): number {
  return items.length;
}

export function isOmitted(argument: unknown): boolean {
  return argument === null;
}

export function currentUser(job: Job): ByteString {
  return toEbcdic(job.user.padEnd(10));
}

export function jobSwitch(job: Job, index: number): boolean {
  return job.switches[index];
}

export function setSwitch(job: Job, index: number, on: boolean): void {
  job.switches[index] = on;
}
