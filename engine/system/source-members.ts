// Source members as text. What is written reads back exactly, whatever its characters and the length of its lines.

import { Fault } from '../values/fault.ts';
import type { QualifiedName } from '../values/layout.ts';
import {
  addPhysicalMember,
  createFileObject,
  type DatabaseFile,
  findDatabaseFile,
  isSourceFile,
} from './database-files.ts';
import type { Estate } from './estate.ts';
import { type Member, Members } from './members.ts';
import type { Scope } from './objects.ts';
import { SOURCE_PREFIX, sourceDescription, sourceText, storeSourceText } from './source-records.ts';

export interface Source {
  /** Where it was found. */
  file: QualifiedName;
  name: string;
  /** RPGLE, CLLE, PF and so on, or empty. */
  type: string;
  text: string;
  /** The member's own one-line text. */
  description: string;
}

/** Room for long free-form lines, for the source files that `writeSource` makes. */
const ROOMY_RECORD = SOURCE_PREFIX + 228;

export function findSourceFile(estate: Estate, file: QualifiedName, scope?: Scope): DatabaseFile | undefined {
  const found = findDatabaseFile(estate, file, scope);
  return found && isSourceFile(found.description) ? found : undefined;
}

/** Undefined if there is no such source file or member. The library may be *LIBL, and the member *FIRST. */
export function readSource(estate: Estate, file: QualifiedName, name: string, scope?: Scope): Source | undefined {
  const object = findSourceFile(estate, file, scope)?.object;
  const member = object && estate.attached(Members).find(object, name);
  if (!object || !member) return undefined;
  const { library } = object;
  return {
    file: { library, name: object.name },
    name: member.name,
    type: member.type,
    description: member.text,
    text: sourceText(estate, member),
  };
}

/**
 * Adds or replaces a member, and makes the source file if there is none. Without a type, a member keeps the one that
 * it has. Raises a Fault if the library is missing, the file is not a source file or the member is open.
 */
export function writeSource(
  estate: Estate,
  file: QualifiedName,
  { name, type, text, description }: { name: string; type?: string; text: string; description?: string },
  scope?: Scope,
): void {
  const members = estate.attached(Members);
  const target = estate.objects.find(file.name, '*FILE', file.library, scope)
    ? findSourceFile(estate, file, scope)
    : createFileObject(estate, { ...file, description: sourceDescription(file.name, ROOMY_RECORD) }, scope);
  if (!target) throw new Fault('SFX3003', file.name, file.library);
  const member = members.find(target.object, name) ?? addPhysicalMember(estate, target, { name });
  if (members.isInUse(member)) throw new Fault('CPF3130', file.name, name, file.library);
  storeSourceText(estate, member, text);
  members.update(member, { type: type ?? member.type, text: description ?? member.text, changed: estate.clock.now() });
}

/** The members of any database file, in order of name. Undefined if there is no such file. */
export function listMembers(estate: Estate, file: QualifiedName, scope?: Scope): Member[] | undefined {
  const object = findDatabaseFile(estate, file, scope)?.object;
  return (
    object &&
    estate
      .attached(Members)
      .list(object)
      .sort((left, right) => (left.name < right.name ? -1 : 1))
  );
}
