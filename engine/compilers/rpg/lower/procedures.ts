// Subprocedures, with their *PSSR and ON-EXIT.

import * as ir from '../../backend/build.ts';
import type { Statement, Target, Temporary } from '../../backend/ir.ts';
import type { Operation } from '../ast.ts';
import type { Initializer, Scope } from '../check/scope.ts';
import type { LocalProcedure } from '../check/signatures.ts';
import { attempt } from '../problems.ts';
import { assign } from './assignment.ts';
import { returnedType } from './calls.ts';
import { Jumps } from './jumps.ts';
import { endLocalFiles, startLocalFiles } from './opening.ts';
import { targetOf } from './references.ts';
import { checked, guarded, lowerStatements, mark } from './statements.ts';
import { isSubroutine, lowerSubroutines } from './subroutines.ts';
import { conditionValue } from './values.ts';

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
