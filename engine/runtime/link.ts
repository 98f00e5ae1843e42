import { compileFunction } from 'node:vm';
import type { Job } from '../system/job.ts';
import type { ProgramEntry } from '../system/programs.ts';
import { INTRINSICS } from './intrinsics.ts';
import { SUPPORT } from './support.ts';

/** Makes the emitter's JavaScript runnable. The code must come from this engine's emitter and nowhere else. */
export function link(code: string): (job: Job) => ProgramEntry {
  return compileFunction(code, ['R'], { filename: 'guest-program' })({ ...SUPPORT, ...INTRINSICS });
}
