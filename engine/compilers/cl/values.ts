// Typed values of CL expressions, and the conversions that need no operator.

import type { VariableKind } from '../../system/commands/variable.ts';
import { toEbcdic } from '../../values/ebcdic.ts';
import * as ir from '../backend/build.ts';
import type { Expression } from '../backend/ir.ts';
import { CL, SourceError } from './messages.ts';
import type { DeclaredVariable, Value } from './scope.ts';

const [ZERO, ONE] = [toEbcdic('0'), toEbcdic('1')];

const KIND_NAMES: Record<VariableKind, string> = {
  char: 'character',
  number: 'numeric',
  logical: 'logical',
  pointer: 'pointer',
};

export function wrongType(user: string, kind: VariableKind): SourceError {
  return new SourceError(CL.wrongType, user, KIND_NAMES[kind]);
}

export function loadVariable({ kind, place }: DeclaredVariable): Value {
  const loaded = ir.load(place);
  return { kind, expression: kind === 'logical' ? ir.compare('eq', loaded, ir.text(ONE)) : loaded };
}

/** A logical value and the constants '0' and '1' stand for each other. `user` names what needs it, for the diagnostic. */
export function expect({ kind, expression }: Value, wanted: VariableKind, user: string): Expression {
  if (kind === wanted) return expression;
  if (kind === 'logical' && wanted === 'char') return ir.choose(expression, ir.text(ONE), ir.text(ZERO));
  const constant = kind === 'char' && expression.kind === 'literal' ? expression.value : undefined;
  if (wanted === 'logical' && (constant === ZERO || constant === ONE)) return ir.boolean(constant === ONE);
  throw wrongType(user, wanted);
}

const LARGEST_COUNT = 2 ** 31 - 1;

/** A position or a length, less any fraction. */
export function count(value: Value, user: string): Expression {
  return ir.check(ir.rescale(expect(value, 'number', user), 0), -LARGEST_COUNT, LARGEST_COUNT, 'MCH0603');
}

/** Characters read as a number with `scale` places. */
export function textToNumber(text: Expression, scale: number, trailingSign: boolean): Expression {
  const type = { kind: 'decimal', scale, bound: Number.POSITIVE_INFINITY } as const;
  return ir.intrinsic('clTextToNumber', type, text, ir.integer(scale), ir.boolean(trailingSign));
}

export function scaleOperand(number: Expression): Expression {
  return ir.integer(ir.decimalOf(number).scale);
}
