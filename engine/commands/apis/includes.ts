// The members of QSYSINC/QRPGLESRC that the engine supplies. They are no objects, so an estate starts without them.

import members from '../../../data/qsysinc.json' with { type: 'json' };
import type { SourceMember } from '../../compilers/compiler.ts';

const INCLUDES = new Map(Object.entries(members));

export function suppliedInclude(library: string, file: string, name: string): SourceMember | undefined {
  const lines = library === 'QSYSINC' && file === 'QRPGLESRC' ? INCLUDES.get(name) : undefined;
  return lines && { name, text: `${lines.join('\n')}\n` };
}
