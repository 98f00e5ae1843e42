import * as ir from '../../../backend/build.ts';
import type { Expression } from '../../../backend/ir.ts';
import type { Expr } from '../../ast.ts';
import type { Operand } from '../../check/model.ts';
import type { Scope } from '../../check/scope.ts';
import { lowerValue } from '../expressions.ts';
import { asCount } from '../values.ts';

export interface Builtin {
  /** The fewest and the most operands. */
  arity: [number, number];
  lower(scope: Scope, operands: Expr[]): Operand;
}

export type Builtins = Record<string, Builtin>;

export const ANY_NUMBER = Number.POSITIVE_INFINITY;

/** Status 100: a position or length outside the string. */
export const STRING_FAULT = 'RNX0100';

export function builtin(fewest: number, most: number, lower: Builtin['lower']): Builtin {
  return { arity: [fewest, most], lower };
}

/** A position or length in a string, or undefined for the runtime's default. */
export function optionalCount(scope: Scope, expr: Expr | undefined): Expression {
  return expr ? asCount(lowerValue(scope, expr), STRING_FAULT) : ir.constant(undefined);
}
