import { centuryStamp } from '../../system/clock.ts';
import { type DatabaseFile, isSourceFile, memberParts } from '../../system/database-files.ts';
import type { Job } from '../../system/job.ts';
import { type Member, Members } from '../../system/members.ts';
import { matchesName } from '../../system/names.ts';
import { toEbcdic } from '../../values/ebcdic.ts';
import { Fault } from '../../values/fault.ts';
import { defineCommand } from '../command.ts';
import { choice, elements, genericName, optional, qualifiedName, returned, withDefault } from '../parameters.ts';
import { requireDatabaseFile } from './lookup.ts';

/** `members` are oldest first. Names are ordered as the machine orders them, letters before digits. */
function chosenMember(members: Member[], reference: string, relation: string): Member | undefined {
  if (reference === '*FIRST' || reference === '*LAST') return members.at(reference === '*FIRST' ? 0 : -1);
  const byName = members.toSorted((left, right) => (toEbcdic(left.name) < toEbcdic(right.name) ? -1 : 1));
  if (reference === '*FIRSTMBR' || reference === '*LASTMBR') return byName.at(reference === '*FIRSTMBR' ? 0 : -1);
  if (relation === '*SAME') return byName.find(({ name }) => matchesName(reference, name));
  const neighbour =
    relation === '*NEXT'
      ? byName.find(({ name }) => toEbcdic(name) > toEbcdic(reference))
      : byName.findLast(({ name }) => toEbcdic(name) < toEbcdic(reference));
  if (!neighbour) throw new Fault('CPF3049');
  return neighbour;
}

/** A keyed logical member counts the entries of its access paths, and a join those of its primary file. */
export function recordCounts(job: Job, file: DatabaseFile, member: Member): { current: number; deleted: number } {
  const { description } = file;
  const isLogical = description.kind === 'logical';
  const parts = memberParts(job.estate, file, member);
  const totals = { current: 0, deleted: 0 };
  for (const { view } of isLogical && description.formats[0].join ? parts.slice(0, 1) : parts) {
    const { counts, blocks } = view.records;
    const countsEntries = isLogical && view.path.index !== undefined;
    totals.current += countsEntries ? view.count() : counts.live;
    totals.deleted += countsEntries ? 0 : blocks.highest - counts.live;
  }
  return totals;
}

export const RTVMBRD = defineCommand({
  name: 'RTVMBRD',
  summary: 'Retrieves the description of a member, such as its number of records.',
  positional: 'FILE',
  parameters: {
    FILE: qualifiedName(),
    MBR: withDefault(
      elements({
        reference: genericName('*FIRST', '*LAST', '*FIRSTMBR', '*LASTMBR'),
        relation: withDefault(choice('*SAME', '*NEXT', '*PRV'), '*SAME'),
      }),
      '*FIRST',
    ),
    RTNSYSTEM: optional(returned('char', 4)),
    RTNLIB: optional(returned('char', 10)),
    RTNMBR: optional(returned('char', 10)),
    FILEATR: optional(returned('char', 3)),
    FILETYPE: optional(returned('char', 5)),
    SRCTYPE: optional(returned('char', 10)),
    SRCCHGDATE: optional(returned('char', 13)),
    CRTDATE: optional(returned('char', 13)),
    TEXT: optional(returned('char', 50)),
    NBRCURRCD: optional(returned('number')),
    NBRDLTRCD: optional(returned('number')),
    SHARE: optional(returned('char', 4)),
    NBRDTAMBRS: optional(returned('number')),
  },
  unsupported: 'EXPDATE DTASPCSIZ ACCPTHSIZ CHGDATE SAVDATE RSTDATE USEDATE USECOUNT RESETDATE',
  run(job, { FILE, MBR, ...wanted }) {
    const file = requireDatabaseFile(job, FILE);
    const { object, description } = file;
    const members = job.estate.attached(Members).list(object);
    if (members.length === 0) throw new Fault('CPF3019', object.name, object.library);
    const member = chosenMember(members, MBR.reference, MBR.relation);
    if (!member) throw new Fault('CPF9815', '', object.name, object.library, '', MBR.reference);
    const isLogical = description.kind === 'logical';
    const isSource = isSourceFile(description);
    wanted.RTNSYSTEM?.setText('*LCL');
    wanted.RTNLIB?.setText(object.library);
    wanted.RTNMBR?.setText(member.name);
    wanted.FILEATR?.setText(isLogical ? '*LF' : '*PF');
    wanted.FILETYPE?.setText(isSource ? '*SRC' : '*DATA');
    wanted.SRCTYPE?.setText(member.type);
    wanted.SRCCHGDATE?.setText(isSource ? centuryStamp(member.changed) : '');
    wanted.CRTDATE?.setText(centuryStamp(member.created));
    wanted.TEXT?.setText(member.text);
    wanted.SHARE?.setText(job.estate.attached(Members).isShared(member) ? '*YES' : '*NO');
    wanted.NBRDTAMBRS?.setNumber(job.estate.attached(Members).parts(member).length);
    if (!wanted.NBRCURRCD && !wanted.NBRDLTRCD) return;
    const { current, deleted } = recordCounts(job, file, member);
    wanted.NBRCURRCD?.setNumber(current);
    wanted.NBRDLTRCD?.setNumber(deleted);
  },
});
