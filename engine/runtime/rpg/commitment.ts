// RPG's COMMIT and ROLBK.

import type { ByteString } from '../../values/ebcdic.ts';
import { commit, rollBack } from '../files/commitment.ts';
import { statusMessageId } from './errors.ts';
import type { RpgProgram } from './program.ts';

const Status = { notActive: 802, rollbackFailed: 803, commitFailed: 804 } as const;

function atBoundary(program: RpgProgram, failure: number, action: () => void): void {
  const { job } = program;
  try {
    action();
  } catch (thrown) {
    program.cause = job.receive(thrown, job.frame).message;
    throw job.escape(statusMessageId('RNX', program.cause.id === 'CPF8350' ? Status.notActive : failure));
  }
}

/** An empty `boundary` is none. */
export function commitChanges(program: RpgProgram, boundary: ByteString): void {
  const identifier = boundary ? Buffer.from(boundary, 'latin1') : undefined;
  atBoundary(program, Status.commitFailed, () => commit(program.job, identifier));
}

export function rollBackChanges(program: RpgProgram): void {
  atBoundary(program, Status.rollbackFailed, () => rollBack(program.job));
}
