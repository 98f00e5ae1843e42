// Opening a database file in a job: overrides, the library list, the level check, and waiting for records.

import { type CursorAreas, Outcome, type RecordCursor } from '../../store/cursor.ts';
import type { LockOwner } from '../../store/locks.ts';
import { MemberCursor } from '../../store/member-cursor.ts';
import type { MemberView } from '../../store/member-view.ts';
import {
  asDatabaseFile,
  type DatabaseDescription,
  type DatabaseFile,
  isSourceFile,
  memberView,
  settingsOf,
} from '../../system/database-files.ts';
import type { Job } from '../../system/job.ts';
import { memberLocks } from '../../system/member-locks.ts';
import { type Member, Members } from '../../system/members.ts';
import type { LockState } from '../../system/object-locks.ts';
import { firstInexactLine } from '../../system/source-records.ts';
import type { Steps } from '../../system/steps.ts';
import { byteLength } from '../../values/data-type.ts';
import { BLANK_BYTE, type ByteString } from '../../values/ebcdic.ts';
import { onReclaim } from '../calls.ts';
import { currentCycle } from './commitment.ts';
import { OpenFiles } from './open-files.ts';

export type KeyPosition = '*KEYB' | '*KEYBE' | '*KEY' | '*KEYAE' | '*KEYA';

/** The attributes that OVRDBF sets. */
export type DatabaseOverride = {
  member?: string;
  waitSeconds?: number;
  levelCheck?: boolean;
  position?: '*START' | '*END' | { rrn: number } | { relation: KeyPosition; keyCount: number; key: ByteString };
};

export interface OpenRequest {
  name: string;
  /** Absent means *LIBL. */
  library?: string;
  /** Absent means *FIRST. */
  member?: string;
  keyed: boolean;
  input: boolean;
  update: boolean;
  output: boolean;
  delete: boolean;
  /** Puts the file under commitment control. */
  commit?: boolean;
  /** By format name: the level ids that the program was compiled against. */
  levelIds?: Record<string, string>;
  areas: CursorAreas;
}

export interface OpenDatabaseFile {
  cursor: RecordCursor;
  library: string;
  name: string;
  member: string;
  description: DatabaseDescription;
  /** For a locked record. Infinity where there is no limit. */
  waitSeconds: number;
  recordCount(): number;
  /** Use this, and not the cursor's own. */
  close(): void;
}

/** The name, library and attributes that apply to a file once the job's overrides have had their say. */
export function overridden(
  job: Job,
  name: string,
  library = '*LIBL',
): DatabaseOverride & { name: string; library: string } {
  const override = job.overrides.resolve(name, job.frame);
  if (override && override.kind !== 'database') throw job.unsupported('Overriding a database file to a printer file');
  return { ...(override?.attributes as DatabaseOverride), ...(override?.toFile ?? { name, library }) };
}

/** A member's records, unless a command has them to itself. It warns if they hold less than the member's source text. */
export function openView(job: Job, file: DatabaseFile, member: Member, state: LockState): MemberView {
  const { name, library } = file.object;
  const view = memberView(job.estate, file, member);
  const isAllocated = job.estate.locks.blocked(job, memberLocks(job, file, member, state));
  if (view.records.exclusive || isAllocated) throw job.escape('CPF4128', ['', name, library, member.name]);
  const line = isSourceFile(file.description) ? firstInexactLine(job.estate, member, view.layout.length) : undefined;
  if (line) job.send('SFX3004', 'DIAG', [name, library, member.name, line]);
  return view;
}

/** Throws the escape that IBM i sends. The file is closed when the job ends, if not before. */
export function openDatabaseFile(job: Job, request: OpenRequest): OpenDatabaseFile {
  const { estate } = job;
  const wanted = overridden(job, request.name, request.library);
  const object = estate.objects.find(wanted.name, '*FILE', wanted.library, job);
  if (!object) throw job.escape('CPF4101', ['', wanted.name, wanted.library]);
  const { name, library } = object;
  const file = asDatabaseFile(estate, object);
  if (!file) throw job.unsupported('Opening a device file as a database file');
  const { description } = file;
  const memberName = wanted.member ?? request.member ?? '*FIRST';
  if (memberName === '*ALL') throw job.unsupported('Reading all members of a file');
  const member = estate.attached(Members).find(object, memberName);
  if (!member) throw job.escape('CPF4102', ['', name, library, memberName]);

  const settings = settingsOf(description);
  const levelIds = Object.entries((wanted.levelCheck ?? settings.levelCheck) ? (request.levelIds ?? {}) : {});
  const isCurrent = ([formatName, levelId]: [string, string]): boolean =>
    description.formats.some((format) => format.name === formatName && format.levelId === levelId);
  if (!levelIds.every(isCurrent)) throw job.escape('CPF4131', ['', name, library, member.name]);

  const state = request.update || request.output || request.delete ? '*SHRUPD' : '*SHRRD';
  const view = openView(job, file, member, state);
  const locks = memberLocks(job, file, member, state);
  const owner = job.attached(OpenFiles);
  const { keyed, areas } = request;
  const names = ['', name, library, member.name];
  const cycle = request.commit ? currentCycle(job) : undefined;
  if (request.commit && !cycle) throw job.escape('CPF4326', names);
  const changes = request.update || request.output || request.delete;
  if (cycle && changes && !view.records.journal) throw job.escape('CPF4328', names);
  const cursor = new MemberCursor(view.records, view.path, { keyed, areas, owner, cycle });
  if (wanted.position && request.input && !position(cursor, view, wanted.position, owner)) {
    cursor.close();
    throw job.escape('CPF4137', names);
  }
  estate.locks.take(job, locks);
  if (cycle) {
    cursor.boundary(false);
    cycle.openFiles++;
  }
  const close = (): void => {
    if (!owner.files.delete(opened)) return;
    cancelReclaim();
    estate.locks.releaseEach(job, locks);
    cursor.close();
    if (cycle) cycle.openFiles--;
  };
  const cancelReclaim = onReclaim(job, close);
  const wait = wanted.waitSeconds ?? settings.waitSeconds;
  const waitSeconds = wait < 0 ? Number.POSITIVE_INFINITY : wait;
  const recordCount = (): number => view.count();
  const opened = { cursor, library, name, member: member.name, description, waitSeconds, recordCount, close };
  owner.files.add(opened);
  return opened;
}

/** False if the record that the override names is not there. */
function position(
  cursor: RecordCursor,
  view: MemberView,
  at: NonNullable<DatabaseOverride['position']>,
  owner: LockOwner,
): boolean {
  if (at === '*START') return true;
  if (at === '*END') return cursor.positionAtEnd() === Outcome.done;
  if ('rrn' in at) return cursor.positionAtRrn(at.rrn) === Outcome.equal;
  const { relation, keyCount } = at;
  const { fields } = view.path.keys;
  if (keyCount > fields.length) return false;
  const key = Buffer.alloc(
    fields.reduce((total, field) => total + byteLength(field.type), 0),
    BLANK_BYTE,
  );
  key.write(at.key, 'latin1');
  // A cursor of its own does the search, so that the program's areas stay as they are.
  const areas = { record: { bytes: Buffer.alloc(view.layout.length), offset: 0 }, key: { bytes: key, offset: 0 } };
  const finder = new MemberCursor(view.records, view.path, { keyed: true, areas, owner });
  try {
    const pastKey = relation === '*KEYA' || relation === '*KEYBE';
    const isEqual = finder.positionAt(keyCount) === Outcome.equal;
    if (relation === '*KEY' && !isEqual) return false;
    const exact = isEqual && relation === '*KEYBE';
    if (pastKey && !exact) finder.positionAfter(keyCount);
    const backward = relation.startsWith('*KEYB') && !exact;
    const outcome = backward ? finder.readPrevious(false) : finder.readNext(false);
    return outcome === Outcome.done && cursor.positionAtRrn(finder.rrn) === Outcome.equal;
  } finally {
    finder.close();
  }
}

/**
 * After `Outcome.locked`: waits for the record, and tells whether the operation should be tried again.
 * A job that holds the record itself does not wait.
 */
export function* waitForRecord(_job: Job, { cursor, waitSeconds }: OpenDatabaseFile): Steps<boolean> {
  if (cursor.conflict.sameJob || waitSeconds === 0) return false;
  const timeoutMs = Number.isFinite(waitSeconds) ? waitSeconds * 1000 : undefined;
  return yield { reason: 'lock', timeoutMs, subscribe: (wake) => cursor.whenFreed(wake) };
}

/** The message and its values for a record that `waitForRecord` did not get. */
export function lockFailure({
  cursor,
  name,
  library,
  member,
}: OpenDatabaseFile): [id: string, values: (string | number)[]] {
  const { rrn, holder, sameJob } = cursor.conflict;
  return [sameJob ? 'CPF5032' : 'CPF5027', ['', name, library, member, '', rrn, holder]];
}

/** The same for `Outcome.duplicate`. */
export function duplicateKey({ name, library, member }: OpenDatabaseFile): [id: string, values: string[]] {
  return ['CPF5026', ['', name, library, member]];
}
