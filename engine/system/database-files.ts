// Physical and logical files: objects of type *FILE whose definition is a FileDescription, with their members.
// Deleting one is `estate.objects.delete`, which refuses while it is open or has logical files over it.

import { checkedKeys } from '../store/catalog.ts';
import type { MemberView } from '../store/member-view.ts';
import type { PathDefinition } from '../store/path-keys.ts';
import { BadDescription } from '../store/record-mapping.ts';
import { Fault } from '../values/fault.ts';
import type {
  DatabaseSettings,
  FileDescription,
  LogicalFileDescription,
  PhysicalFileDescription,
  QualifiedName,
} from '../values/layout.ts';
import type { Estate } from './estate.ts';
import type { Job } from './job.ts';
import { type Member, Members } from './members.ts';
import type { MessageValues } from './message-catalog.ts';
import type { Scope, SystemObject } from './objects.ts';
import { fillSourceRecords } from './source-records.ts';
import type { Steps } from './steps.ts';

export type DatabaseDescription = PhysicalFileDescription | LogicalFileDescription;

export interface DatabaseFile {
  object: SystemObject;
  description: DatabaseDescription;
}

export interface NewFile extends QualifiedName {
  description: DatabaseDescription;
  text?: string;
}

export interface NewMember {
  name: string;
  type?: string;
  text?: string;
}

const MOST_MEMBERS = 32_767;

export function isSourceFile(description: FileDescription): boolean {
  return description.kind === 'physical' && description.source === true;
}

export function settingsOf(description: DatabaseDescription): DatabaseSettings {
  return {
    maximumMembers: isSourceFile(description) ? 0 : 1,
    waitSeconds: 60,
    levelCheck: true,
    ...description.settings,
  };
}

/** Undefined if the object is some other kind of file. */
export function asDatabaseFile(estate: Estate, object: SystemObject): DatabaseFile | undefined {
  const description = estate.objects.definition<FileDescription>(object);
  return description.kind === 'physical' || description.kind === 'logical' ? { object, description } : undefined;
}

export function findDatabaseFile(
  estate: Estate,
  { library, name }: QualifiedName,
  scope?: Scope,
): DatabaseFile | undefined {
  const object = estate.objects.find(name, '*FILE', library, scope);
  return object && asDatabaseFile(estate, object);
}

/** The logical files built over a file, oldest first. They must be deleted before it can be. */
export function dependentFiles(estate: Estate, object: SystemObject): QualifiedName[] {
  return estate.attached(Members).dependents(object);
}

function pathDefinition(description: DatabaseDescription): PathDefinition {
  const { unique, duplicates } = description;
  if (description.kind === 'physical') return { keys: description.formats[0].keys, unique, duplicates, selection: [] };
  const [{ keys, selection, length, fields, sources }] = description.formats;
  return { keys, unique, duplicates, selection, record: { length, fields, sources } };
}

/** Raises CPF3204 if it has gone. */
export function physicalFileOf(estate: Estate, description: LogicalFileDescription, scope?: Scope): DatabaseFile {
  const [{ physical }] = description.formats;
  const file = findDatabaseFile(estate, physical, scope);
  if (file?.description.kind !== 'physical') throw new Fault('CPF3204', physical.name, physical.library);
  return file;
}

/** Makes a file with no members. The library may be *CURLIB. The Fault that it may raise is a diagnostic. */
export function createFileObject(
  estate: Estate,
  { library, name, text, description }: NewFile,
  scope?: Scope,
): DatabaseFile {
  const home = (library === '*CURLIB' && scope?.libraryList.currentOrDefault) || library;
  estate.objects.requireLibrary(home, scope);
  if (estate.objects.find(name, '*FILE', home, scope)) throw new Fault('CPF5813', name, home);
  const base = description.kind === 'logical' ? physicalFileOf(estate, description, scope) : undefined;
  try {
    if (base?.object.library === 'QTEMP' && home !== 'QTEMP') throw new BadDescription('its physical file is in QTEMP');
    checkedKeys((base?.description ?? description).formats[0], pathDefinition(description));
  } catch (thrown) {
    throw thrown instanceof BadDescription ? new Fault('SFX3002', name, home, thrown.message) : thrown;
  }
  const attribute = base ? 'LF' : 'PF';
  const object = estate.objects.create(
    { library: home, name, type: '*FILE', attribute, text, definition: description },
    scope,
  );
  if (base) estate.attached(Members).recordDependency(object, base.object);
  return { object, description };
}

function checkRoom(estate: Estate, { object, description }: DatabaseFile, name: string): void {
  const members = estate.attached(Members);
  if (!estate.objects.exists(object)) throw new Fault('CPF9812', object.name, object.library);
  if (members.find(object, name)) throw new Fault('CPF5812', object.name, object.library, name);
  const most = settingsOf(description).maximumMembers || MOST_MEMBERS;
  if (members.count(object) >= most) throw new Fault('CPF3213', object.name, object.library, most);
}

/** The Fault that it may raise is a diagnostic. */
export function addPhysicalMember(
  estate: Estate,
  file: DatabaseFile,
  { name, type = '', text = '' }: NewMember,
): Member {
  checkRoom(estate, file, name);
  const bare = { name, type, text, recordSet: null, accessPath: null, basedOn: null };
  const member = estate.attached(Members).insert(file.object, bare);
  if (!isSourceFile(file.description)) memberView(estate, file, member);
  return member;
}

/** `base` names the physical member; without it, the physical file must have just one. */
export function* addLogicalMember(job: Job, file: DatabaseFile, member: NewMember, base?: string): Steps<Member> {
  const { estate } = job;
  const { object, description } = file;
  const members = estate.attached(Members);
  if (description.kind !== 'logical') throw new Fault('CPF320B', object.name, object.library);
  checkRoom(estate, file, member.name);
  const physical = physicalFileOf(estate, description, job);
  if (!base && members.count(physical.object) > 1)
    throw job.unsupported('A logical member over several physical members');
  const baseMember = members.find(physical.object, base);
  if (!baseMember) throw new Fault('CPF3204', physical.object.name, physical.object.library);
  const { records } = memberView(estate, physical, baseMember);
  if (records.exclusive) throw new Fault('CPF3202', physical.object.name, physical.object.library);
  const path = yield* estate.store.records.buildPath(records, pathDefinition(description));
  if (!path) throw new Fault('CPF3240', object.name, object.library, member.name);
  try {
    // Other jobs ran while the path was being built.
    checkRoom(estate, file, member.name);
    // A rollback could bring back a key that the new path has given to another record.
    if (description.unique && records.cycles > 0)
      throw new Fault('CPF3202', physical.object.name, physical.object.library);
  } catch (thrown) {
    estate.store.records.dropPath(records, path);
    throw thrown;
  }
  const { name, text = '' } = member;
  return members.insert(object, {
    name,
    type: '',
    text,
    recordSet: records.id,
    accessPath: path.id,
    basedOn: baseMember.id,
  });
}

/** A member's records. A source member gets them here, the first time that they are wanted. */
export function memberView(estate: Estate, { description }: DatabaseFile, member: Member): MemberView {
  const members = estate.attached(Members);
  const existing = members.view(member);
  if (existing) return existing;
  const records = estate.store.records.create(description.formats[0]);
  const path = estate.store.records.addPath(records, pathDefinition(description));
  members.update(member, { recordSet: records.id, accessPath: path.id });
  if (isSourceFile(description)) fillSourceRecords(estate, member, records);
  return members.view(member) as MemberView;
}

/** What to throw for `thrown`. A Fault is logged as a diagnostic and the escape `id` follows, as in IBM's commands. */
export function diagnosed(job: Job, thrown: unknown, id: string, values: MessageValues): unknown {
  if (!(thrown instanceof Fault)) return thrown;
  job.send(thrown.id, 'DIAG', thrown.values);
  return job.escape(id, values);
}

/** Adds a member of either kind, with the messages of ADDPFM and ADDLFM. */
export function* addMember(job: Job, file: DatabaseFile, member: NewMember, base?: string): Steps<Member> {
  const values = [member.name, file.object.name, file.object.library];
  try {
    const isPhysical = file.description.kind === 'physical';
    const added = isPhysical
      ? addPhysicalMember(job.estate, file, member)
      : yield* addLogicalMember(job, file, member, base);
    job.send('CPC7305', 'COMP', values);
    return added;
  } catch (thrown) {
    throw diagnosed(job, thrown, 'CPF7306', values);
  }
}

/**
 * What CRTPF, CRTLF and CRTSRCPF come down to, with their messages. `member` is a name, *FILE (the default) or *NONE.
 * As on IBM i, the file stays if its member cannot be added.
 */
export function* createDatabaseFile(
  job: Job,
  wanted: NewFile & { member?: string; base?: string },
): Steps<DatabaseFile> {
  const { name, member = '*FILE', text, base } = wanted;
  const library = wanted.library === '*CURLIB' ? job.libraryList.currentOrDefault : wanted.library;
  let file: DatabaseFile;
  try {
    file = createFileObject(job.estate, wanted, job);
  } catch (thrown) {
    throw diagnosed(job, thrown, 'CPF7302', [name, library]);
  }
  job.send('CPC7301', 'COMP', [name, library]);
  if (member !== '*NONE') yield* addMember(job, file, { name: member === '*FILE' ? name : member, text }, base);
  return file;
}
