// Finds programs for the jobs of an estate, and compiles again any whose JavaScript is not cached.

import { ERROR_SEVERITY } from '../compilers/compiler.ts';
import { link } from '../runtime/link.ts';
import type { Estate } from '../system/estate.ts';
import type { Job } from '../system/job.ts';
import type { SystemObject } from '../system/objects.ts';
import type { Program, ProgramLoader } from '../system/programs.ts';
import { Fault } from '../values/fault.ts';
import { APIS } from './api-list.ts';
import { CodeCache, type GeneratedCode } from './creation/code-cache.ts';
import { replayEnvironment } from './creation/environment.ts';
import { describeDiagnostic } from './creation/listing.ts';
import { compileProgram, type ProgramDefinition } from './creation/programs.ts';

export function programLoader(estate: Estate): ProgramLoader {
  const { objects } = estate;
  const cache = estate.attached(CodeCache);
  const apis = new Map(APIS.map((api) => [api.name, api]));
  const loaded = new WeakMap<SystemObject, Program>();

  function regenerate(object: SystemObject): GeneratedCode {
    const definition = objects.definition<ProgramDefinition>(object);
    const { generated, diagnostics } = compileProgram(estate, definition, replayEnvironment(estate, definition));
    if (!generated) {
      const [first] = diagnostics.filter(({ severity }) => severity >= ERROR_SEVERITY);
      throw new Fault('SFX4160', object.name, object.library, describeDiagnostic(first));
    }
    cache.save(object, generated);
    return generated;
  }

  function load(object: SystemObject): Program {
    const { code, parameters } = cache.find(object) ?? regenerate(object);
    const program = { library: object.library, name: object.name, parameters, activate: link(code) };
    loaded.set(object, program);
    return program;
  }

  return {
    find(job: Job, name: string, library = '*LIBL'): Program | undefined {
      // The APIs are in QSYS, which comes first in every library list.
      const api = library === '*LIBL' || library === 'QSYS' ? apis.get(name) : undefined;
      if (api) return api;
      const object = objects.find(name, '*PGM', library, job);
      return object && (loaded.get(object) ?? load(object));
    },
  };
}
