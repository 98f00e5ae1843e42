// Program objects. Each keeps its source and what it was compiled against; its JavaScript is only a cache.

import { emitModule } from '../../compilers/backend/emit.ts';
import type { ProgramCall } from '../../compilers/backend/ir.ts';
import type { CompileEnvironment, CompileOptions, Diagnostic, SourceMember } from '../../compilers/compiler.ts';
import { Diagnostics, NOT_IMPLEMENTED } from '../../compilers/diagnostics.ts';
import type { Estate } from '../../system/estate.ts';
import type { Scope, SystemObject } from '../../system/objects.ts';
import type { QualifiedName } from '../../values/layout.ts';
import { CodeCache, type GeneratedCode } from './code-cache.ts';
import { type RecordedAnswers, RecordingEnvironment } from './environment.ts';
import { MEMBER_TYPES } from './member-types.ts';
import { BUILD } from './messages.ts';

/** The definition of a *PGM object. */
export interface ProgramDefinition extends RecordedAnswers {
  /** The member type, which chooses the compiler. */
  type: string;
  source: SourceMember;
  options: CompileOptions;
}

export interface CompiledProgram {
  definition: ProgramDefinition;
  diagnostics: Diagnostic[];
  /** Absent if a diagnostic is an error. */
  generated?: GeneratedCode;
  /** The programs that it calls by a constant name. */
  calls: ProgramCall[];
}

export function compileProgram(
  estate: Estate,
  { type, source, options }: Pick<ProgramDefinition, 'type' | 'source' | 'options'>,
  environment: CompileEnvironment,
): CompiledProgram {
  const recording = new RecordingEnvironment(environment);
  const definition = (): ProgramDefinition => ({
    type,
    source: { name: source.name, text: source.text },
    options,
    ...recording.answers,
  });
  const failure = new Diagnostics();
  const at = { member: source.name, line: 1 };
  const language = MEMBER_TYPES[type];
  try {
    if (language?.makes === 'program') {
      const { module, diagnostics } = language.compile(source, recording, options);
      const generated = module && {
        code: emitModule(module, { registers: estate.attached(CodeCache).registers }),
        parameters: module.parameters,
      };
      return { definition: definition(), diagnostics, generated, calls: module?.calls ?? [] };
    }
    failure.report(NOT_IMPLEMENTED, at, `Member type ${type}`);
  } catch (thrown) {
    // One member that trips a compiler must not cost the rest of a build.
    estate.onBug(thrown);
    failure.report(BUILD.compilerFault, at, String(thrown));
  }
  return { definition: definition(), diagnostics: failure.list, calls: [] };
}

/** Replaces any program of that name. Jobs that are running the old one go on with it. */
export function installProgram(
  estate: Estate,
  target: QualifiedName & { text: string },
  definition: ProgramDefinition,
  generated: GeneratedCode,
  scope: Scope,
): SystemObject {
  const { objects } = estate;
  const old = objects.find(target.name, '*PGM', target.library, scope);
  if (old) objects.delete(old);
  const object = objects.create({ ...target, type: '*PGM', attribute: definition.type, definition }, scope);
  estate.attached(CodeCache).save(object, generated);
  return object;
}
