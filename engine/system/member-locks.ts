// The locks that go with using a member: the state applies to the data, which for a logical file is another file's.

import { type DatabaseFile, physicalFileOf } from './database-files.ts';
import type { Job } from './job.ts';
import { type Member, Members } from './members.ts';
import { type LockRequest, type LockState, objectLock } from './object-locks.ts';

export function memberLocks(job: Job, file: DatabaseFile, member: Member, state: LockState): LockRequest[] {
  const { estate } = job;
  const { object, description } = file;
  const own: LockRequest[] = [
    objectLock(object, '*SHRRD'),
    { object, member: member.name, part: 'member', state: '*SHRRD' },
  ];
  if (description.kind === 'physical') return [...own, { object, member: member.name, part: 'data', state }];
  const physical = physicalFileOf(estate, description, job).object;
  const bases = estate.attached(Members).list(physical);
  const data = bases.filter(({ id }) => id === member.basedOn);
  return [...own, ...data.map(({ name }): LockRequest => ({ object: physical, member: name, part: 'data', state }))];
}
