// Job descriptions: what a submitted job takes for whatever its submitter leaves open.

import { Fault } from '../../values/fault.ts';
import type { QualifiedName } from '../../values/layout.ts';
import type { JobChanges } from '../job-attributes.ts';
import type { Objects, Scope } from '../objects.ts';

export interface JobDescription {
  queue: QualifiedName;
  priority: number;
  held: boolean;
  /** The user part of the library list. Absent for *SYSVAL. */
  libraries?: string[];
  request?: string;
  /** The lowest severity of an escape message that ends a job stream. */
  endSeverity: number;
  settings: JobChanges;
}

export const DEFAULT_DESCRIPTION: JobDescription = {
  queue: { library: 'QGPL', name: 'QBATCH' },
  priority: 5,
  held: false,
  endSeverity: 30,
  settings: {},
};

/** What JOBD(*USRPRF) means. */
export const USER_DESCRIPTION: QualifiedName = { library: 'QGPL', name: 'QDFTJOBD' };

export function supplyDescriptions(objects: Objects): void {
  for (const name of [USER_DESCRIPTION.name, 'QBATCH']) {
    if (objects.find(name, '*JOBD', 'QGPL')) continue;
    objects.create({ library: 'QGPL', name, type: '*JOBD', definition: DEFAULT_DESCRIPTION });
  }
}

export function requireDescription(
  objects: Objects,
  { library, name }: QualifiedName,
  scope?: Scope,
): JobDescription & QualifiedName {
  const object = objects.find(name, '*JOBD', library, scope);
  if (!object) throw new Fault('CPF9801', name, library, 'JOBD');
  return { ...objects.definition<JobDescription>(object), library: object.library, name };
}
