// Subroutines, and where an error subroutine sends the program.

import { charType } from '../../../values/data-type.ts';
import * as ir from '../../backend/build.ts';
import type { Expression, Statement, Subroutine, Target } from '../../backend/ir.ts';
import type { Expr, Operation } from '../ast.ts';
import { wordOf } from '../check/keywords.ts';
import type { Scope } from '../check/scope.ts';
import { workField } from '../check/storage.ts';
import { PROBLEMS, reject } from '../problems.ts';
import { assign } from './assignment.ts';
import { lowerOperand } from './expressions.ts';
import { BLANKS } from './figuratives.ts';
import { findReference } from './references.ts';
import { checked, lowerStatements } from './statements.ts';
import { encoded, loadValue } from './values.ts';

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
