// The locks that go with using a member: the state applies to the data, which for a logical file is another file's.

import { baseMembersOf, type DatabaseFile } from './database-files.ts';
import type { Job } from './job.ts';
import type { Member } from './members.ts';
import { type LockRequest, type LockState, objectLock } from './object-locks.ts';

export function memberLocks(job: Job, file: DatabaseFile, member: Member, state: LockState): LockRequest[] {
  const { object, description } = file;
  const own: LockRequest[] = [
    objectLock(object, '*SHRRD'),
    { object, member: member.name, part: 'member', state: '*SHRRD' },
  ];
  if (description.kind === 'physical') return [...own, { object, member: member.name, part: 'data', state }];
  const data = baseMembersOf(job, description, member).map(({ physical, base }): LockRequest => {
    return { object: physical.object, member: base.name, part: 'data', state };
  });
  return [...own, ...data];
}
