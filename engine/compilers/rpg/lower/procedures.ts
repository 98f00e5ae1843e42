// Subroutines and subprocedures.

import { charType } from '../../../values/data-type.ts';
import * as ir from '../../backend/build.ts';
import type { Expression, Statement, Subroutine, Target, Temporary } from '../../backend/ir.ts';
import type { Expr, Operation } from '../ast.ts';
import { wordOf } from '../check/keywords.ts';
import type { Initializer, Scope } from '../check/scope.ts';
import type { LocalProcedure } from '../check/signatures.ts';
import { workField } from '../check/storage.ts';
import { attempt, PROBLEMS, reject } from '../problems.ts';
import { assign } from './assignment.ts';
import { returnedType } from './calls.ts';
import { lowerOperand } from './expressions.ts';
import { BLANKS } from './figuratives.ts';
import { Jumps } from './jumps.ts';
import { endLocalFiles, startLocalFiles } from './opening.ts';
import { findReference, targetOf } from './references.ts';
import { checked, guarded, lowerStatements, mark } from './statements.ts';
import { conditionValue, encoded, loadValue } from './values.ts';

export function isSubroutine({ opcode }: Operation): boolean {
  return opcode === 'BEGSR';
}

/** Makes every tag and subroutine known, and then lowers the subroutines. */
export function lowerSubroutines(scope: Scope, operations: Operation[]): void {
  const { jumps, unit } = scope;
  for (const { at, factor1 } of jumps.collect(operations))
    unit.diagnostics.report(PROBLEMS.duplicateName, at, wordOf(factor1[0]));
  const declared = operations.filter(isSubroutine).map((operation): [Operation, Subroutine] => {
    const name = wordOf(operation.factor1[0]);
    if (jumps.subroutines.has(name)) unit.diagnostics.report(PROBLEMS.duplicateName, operation.at, name);
    const subroutine = { body: [] };
    jumps.subroutines.set(name, subroutine);
    scope.routine.subroutines.push(subroutine);
    return [operation, subroutine];
  });
  for (const [operation, subroutine] of declared)
    subroutine.body = jumps.within(operation, () => subroutineBody(scope, operation));
}

/** A field that holds the place is blanked, so that it does not serve a later error too. */
function goToReturnPoint(scope: Scope, subroutine: string, place: Expr): Statement[] {
  const { state, returnPoints } = scope.unit;
  if (subroutine !== '*PSSR' && !scope.files.some(({ keywords }) => keywords.words('INFSR')[0] === subroutine))
    reject('badOperation', 'A return point', 'this is not an error subroutine');
  const chosen = workField(scope, { type: charType(6) });
  const field = findReference(scope, place);
  const is = (word: string): Expression => ir.compare('eq', loadValue(chosen).code, ir.text(encoded(word)));
  return [
    assign(chosen, lowerOperand(scope, place)),
    ...(field ? [assign(field, BLANKS)] : []),
    ...Object.entries(returnPoints).map(([word, target]) => ir.when(is(word), [{ kind: 'goto', target }])),
    ir.when(is('*CANCL'), [ir.run('cancelProgram', state)]),
  ];
}

function subroutineBody(scope: Scope, { clauses, end, factor1: [name] }: Operation): Statement[] {
  const target: Target = {};
  scope.jumps.subroutineEnd = target;
  const body = lowerStatements(scope, clauses[0].body);
  scope.jumps.subroutineEnd = undefined;
  const ending = (operation: Operation): Statement[] => {
    const {
      factor1: [tag],
      factor2: [returnPoint],
    } = operation;
    const label: Statement[] = tag ? [{ kind: 'label', target: scope.jumps.tag(wordOf(tag)) }] : [];
    if (returnPoint && scope.parent) reject('badOperation', 'A return point', 'it is in a subprocedure');
    return returnPoint ? [...label, ...goToReturnPoint(scope, wordOf(name), returnPoint)] : label;
  };
  return [{ kind: 'block', target, body }, ...((end && checked(scope, end, () => ending(end))) ?? [])];
}

export function lowerInitializers(scope: Scope, initializers: Initializer[]): Statement[] {
  const statements: Statement[] = [];
  // Lowering one may define a further field, whose initializer joins the list.
  for (const initializer of initializers)
    statements.push(...(attempt(scope.unit.diagnostics, initializer.at, initializer.statements) ?? []));
  return statements;
}

/** A subprocedure has no default handler. Its *PSSR takes any error, also one of its own, and must RETURN or branch. */
function withErrorSubroutine(scope: Scope, body: Statement[]): Statement[] {
  const subroutine = scope.jumps.subroutines.get('*PSSR');
  if (!subroutine) return body;
  const failed = scope.temporary(ir.BOOLEAN);
  const [retry, finished]: Target[] = [{}, {}];
  const attemptOnce = [
    ir.when(ir.temporary(failed), [{ kind: 'perform', subroutine }, ir.exit(retry)]),
    ...body,
    ir.exit(finished),
  ];
  const loop: Statement = {
    kind: 'loop',
    target: retry,
    body: [guarded(scope, attemptOnce, () => [ir.assign(failed, ir.TRUE)], true)],
  };
  return [
    ir.assign(failed, ir.FALSE),
    { kind: 'block', target: finished, body: [loop, ir.run('abandonProcedure', scope.unit.state)] },
  ];
}

/** The ON-EXIT section runs, and local files are closed, however the procedure ends. An error of its own does not replace an earlier one. */
function withExitSection(scope: Scope, body: () => Statement[], [heading, ...section]: Operation[]): Statement[] {
  const { returns } = scope.signature;
  const result = scope.temporary(returns ? ir.valueTypeOf(returnedType(returns)) : ir.OPAQUE);
  const [failure, later] = [scope.temporary(ir.OPAQUE), scope.temporary(ir.OPAQUE)];
  const isSound = ir.not(ir.temporary(failure));
  const part = (statements: () => Statement[], caught: Temporary, handler: Statement[]): Statement[] => {
    const target: Target = {};
    scope.leaving = { target, result };
    return [
      { kind: 'try', reach: 'all', body: statements(), caught, handler },
      { kind: 'label', target },
    ];
  };
  const status = heading?.factor2[0];
  const report = (): Statement[] => [
    assign(targetOf(scope, status), conditionValue(ir.choose(isSound, ir.FALSE, ir.TRUE))),
  ];
  const exit = (): Statement[] => {
    scope.jumps = new Jumps();
    scope.jumps.collect(section);
    return [...((status && checked(scope, heading, report)) ?? []), ...lowerStatements(scope, section)];
  };
  return [
    ...part(body, failure, []),
    ...part(exit, later, [ir.when(isSound, [ir.assign(failure, ir.temporary(later))])]),
    ...endLocalFiles(scope),
    ir.when(isSound, [{ kind: 'return', value: ir.temporary(result) }]),
    { kind: 'throw', value: ir.temporary(failure) },
  ];
}

export function lowerProcedure({ procedure, scope, routine }: LocalProcedure): void {
  const { operations } = procedure;
  const exitAt = operations.findIndex(({ opcode }) => opcode === 'ON-EXIT');
  const main = exitAt < 0 ? operations : operations.slice(0, exitAt);
  const lowerMain = (): Statement[] => {
    lowerSubroutines(scope, main);
    const statements = lowerStatements(
      scope,
      main.filter((operation) => !isSubroutine(operation)),
    );
    return [
      ...startLocalFiles(scope),
      ...withErrorSubroutine(scope, statements),
      ...(scope.signature.returns ? [ir.run('missingReturn', ir.JOB)] : []),
    ];
  };
  const needsTidying = exitAt >= 0 || scope.files.length > 0;
  const body = needsTidying ? withExitSection(scope, lowerMain, operations.slice(main.length)) : lowerMain();
  const initializers = lowerInitializers(scope, scope.initializers);
  routine.body = [mark(procedure), ...scope.prologue, ...initializers, ...scope.resetSaves, ...body];
}
