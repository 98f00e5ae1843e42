// The CL compiler: parse, then check and lower in one pass.

import type { Model } from '../../runtime/cl/monitors.ts';
import * as ir from '../backend/build.ts';
import type { Module, Statement, Subroutine, Target } from '../backend/ir.ts';
import type { ProgramCompiler } from '../compiler.ts';
import { Diagnostics, type Location } from '../diagnostics.ts';
import { declare } from './declarations.ts';
import { closeAndReturn } from './files.ts';
import { Guards } from './guards.ts';
import { CL } from './messages.ts';
import { parseProgram } from './parse.ts';
import { Scope } from './scope.ts';
import { readCommands } from './source.ts';
import { Section, type Shared } from './statements.ts';
import type { ProgramTree, SubroutineTree } from './tree.ts';

function lowerSubroutine(shared: Shared, { at, body, end, endLabels }: SubroutineTree): Statement[] {
  const target: Target = {};
  const section = new Section(shared, target);
  const endAt = end?.at ?? at;
  const statements = [
    ...section.lowerAll(body),
    ...section.define(endLabels, endAt),
    ...section.returnValue(endAt, end?.operands ?? {}),
  ];
  section.reportMissingLabels();
  return [{ kind: 'block', target, body: statements }];
}

function lowerProgram(scope: Scope, tree: ProgramTree, model: Model, last: Location): Module {
  const { diagnostics, routine } = scope;
  const { parameters, initialisation } = declare(scope, tree);
  const shared: Shared = {
    scope,
    guards: new Guards(scope, tree.monitors, model),
    subroutines: new Map(),
    condition: scope.temporary(ir.BOOLEAN),
    returned: scope.temporary(ir.COUNT),
    subroutineDepth: scope.temporary(ir.COUNT),
  };
  routine.subroutines = tree.subroutines.map(({ at, name }) => {
    if (shared.subroutines.has(name)) diagnostics.report(CL.duplicate, at, `Subroutine ${name}`);
    const subroutine: Subroutine = { body: [] };
    shared.subroutines.set(name, subroutine);
    return subroutine;
  });
  for (const { at, action } of tree.monitors) {
    if (!action || (action.kind === 'jump' && action.name === 'GOTO')) continue;
    diagnostics.report(CL.badParameter, at, 'EXEC', 'a program-level MONMSG can only GOTO');
  }
  const main = new Section(shared);
  const resetDepth = ir.assign(shared.subroutineDepth, ir.integer(0));
  const checkCount = ir.run('clRequireParameters', ir.JOB, ir.ARGUMENTS, ir.integer(parameters.length));
  routine.body = [
    model === 'OPM' ? checkCount : ir.run('clEnterProcedure', ir.JOB, ir.BINDING),
    ...initialisation,
    resetDepth,
    ...main.lowerAll(tree.body),
    ...main.define(tree.endLabels, last),
    ...closeAndReturn(scope),
    ...shared.guards.dispatcher(
      resetDepth,
      tree.monitors.map(({ action }) => main.lowerAll([action])),
    ),
  ];
  main.reportMissingLabels();
  for (const [index, subroutine] of tree.subroutines.entries())
    routine.subroutines[index].body = lowerSubroutine(shared, subroutine);
  const { calls, imports } = scope;
  if (model === 'OPM') for (const { at } of imports) diagnostics.report(CL.misplaced, at, 'CALLPRC');
  const linkage = { hasEntry: true, exports: [], imports, directories: [] };
  return { variables: [], temporaries: [], entry: routine, procedures: [], parameters, calls, linkage };
}

function compilerFor(model: Model): ProgramCompiler {
  return (source, environment, options) => {
    const diagnostics = new Diagnostics();
    const commands = readCommands(source, environment, diagnostics);
    const last = commands.at(-1)?.at ?? { member: source.name, line: 1 };
    if (commands.length === 0 && !diagnostics.failed) diagnostics.report(CL.noCommands, last);
    const tree = parseProgram(commands, diagnostics);
    const scope = new Scope(environment, diagnostics);
    scope.incomplete = diagnostics.failed;
    scope.log = (['*YES', '*NO'] as const).find((value) => options.LOG?.includes(value)) ?? '*JOB';
    const module = lowerProgram(scope, tree, model, last);
    const inOrder = diagnostics.list.toSorted((left, right) =>
      left.member === right.member ? left.line - right.line : 0,
    );
    return { module: diagnostics.failed ? undefined : module, diagnostics: inOrder };
  };
}

/** CRTBNDCL. */
export const compileCl = compilerFor('ILE');

/** CRTCLPGM. Its programs check their number of parameters, and fail with other messages. */
export const compileOriginalCl = compilerFor('OPM');
