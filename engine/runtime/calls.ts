// Calls from one program to another, and the static storage that a job keeps between them.

import { Frame } from '../system/call-stack.ts';
import type { Job } from '../system/job.ts';
import type { Program, ProgramEntry } from '../system/programs.ts';
import type { Steps } from '../system/steps.ts';
import { Fault } from '../values/fault.ts';
import type { Arguments } from '../values/storage.ts';

interface Activation {
  entry: ProgramEntry;
  /** How many invocations are on the call stack. */
  calls: number;
  /** What closes the files that it has open. */
  releases?: Set<() => void>;
}

class Activations {
  readonly byProgram = new Map<Program, Activation>();
}

/** Throws the "not implemented" escape for a missing name that IBM reserves, since it is most likely an API. */
export function findProgram(job: Job, name: string, library?: string): Program | undefined {
  const program = job.estate.programs.find(job, name, library);
  if (!program && name.startsWith('Q') && (library === undefined || library.startsWith('Q')))
    throw job.unsupported(name);
  return program;
}

export function* invokeProgram(job: Job, program: Program, parameters: Arguments): Steps {
  const { byProgram } = job.attached(Activations);
  let activation = byProgram.get(program);
  if (!activation) {
    activation = { entry: program.activate(job), calls: 0 };
    byProgram.set(program, activation);
  }
  const caller = job.frame;
  const frame = new Frame(caller, program.library, program.name, '');
  job.frame = frame;
  activation.calls++;
  try {
    yield* activation.entry(parameters);
  } catch (thrown) {
    frame.onCancel?.();
    throw thrown;
  } finally {
    activation.calls--;
  }
  job.frame = caller;
}

/** A call as a high-level language makes it, by resolving a pointer to the program. */
export function callProgram(job: Job, name: string, library: string | undefined, parameters: Arguments): Steps {
  const program = findProgram(job, name, library);
  if (!program) throw new Fault('MCH3401', name);
  return invokeProgram(job, program, parameters);
}

/** Has `release` called if the running program's activation is reclaimed. Returns a function that cancels that. */
export function onReclaim(job: Job, release: () => void): () => void {
  const { library, program } = job.frame;
  for (const [{ library: home, name }, activation] of job.attached(Activations).byProgram) {
    if (activation.calls === 0 || name !== program || home !== library) continue;
    activation.releases ??= new Set();
    activation.releases.add(release);
    return () => activation.releases?.delete(release);
  }
  return () => {};
}

/** RCLRSC: the programs that are not on the call stack start afresh at their next call. */
export function reclaimPrograms(job: Job): void {
  const { byProgram } = job.attached(Activations);
  for (const [program, { calls, releases = [] }] of byProgram) {
    if (calls > 0) continue;
    for (const release of releases) release();
    byProgram.delete(program);
  }
}
