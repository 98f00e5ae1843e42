// Arithmetic as front ends ask for it, on decimals or floats. A language's precision rules stay in its front end.

import { type DecimalType, type IntegerType, type NumericType, scaleOf } from '../../values/data-type.ts';
import { formatDecimal, powerOfTen } from '../../values/decimal.ts';
import { integerRange } from '../../values/numeric-bytes.ts';
import {
  check,
  checkDigits,
  decimal,
  decimalOf,
  exactProduct,
  exactSum,
  integer,
  literalValue,
  shorten,
  truncatedQuotient,
  widen,
  wrapDigits,
} from './arithmetic.ts';
import { isApproximate, trackProduct, trackQuotient, trackSum, trackTruncation } from './fractions.ts';
import type { ArithmeticOperator, Expression, ValueType } from './ir.ts';

export const FLOAT: ValueType = { kind: 'float' };

export function float(value: number): Expression {
  return { kind: 'literal', type: FLOAT, value };
}

export function toFloat(operand: Expression): Expression {
  if (operand.type.kind === 'float') return operand;
  const { scale } = decimalOf(operand);
  const value = literalValue(operand);
  if (value !== undefined) return float(Number(formatDecimal(value, scale)));
  return { kind: 'intrinsic', type: FLOAT, name: 'decimalToFloat', operands: [operand, integer(scale)] };
}

function hasFloat(left: Expression, right: Expression): boolean {
  return left.type.kind === 'float' || right.type.kind === 'float';
}

export function arithmetic(operator: ArithmeticOperator, left: Expression, right: Expression): Expression {
  if (hasFloat(left, right))
    return { kind: 'arithmetic', type: FLOAT, operator, left: toFloat(left), right: toFloat(right) };
  if (operator === 'multiply') return trackProduct(exactProduct(left, right), left, right);
  return trackSum(exactSum(operator, left, right), operator, left, right);
}

export function add(left: Expression, right: Expression): Expression {
  return arithmetic('add', left, right);
}

export function subtract(left: Expression, right: Expression): Expression {
  return arithmetic('subtract', left, right);
}

export function multiply(left: Expression, right: Expression): Expression {
  return arithmetic('multiply', left, right);
}

export function negate(operand: Expression): Expression {
  if (operand.kind === 'literal' && operand.type.kind === 'float') return float(-Number(operand.value));
  if (operand.kind === 'literal' || isApproximate(operand)) return subtract(integer(0), operand);
  return { kind: 'negate', type: operand.type, operand };
}

/** The reciprocal of a literal such as 100 or 2.5, where it is a short decimal. */
function exactReciprocal(divisor: Expression): Expression | undefined {
  const value = literalValue(divisor);
  if (typeof value !== 'number' || value === 0) return undefined;
  for (let places = 0; places <= 15; places++) {
    const unit = Number(powerOfTen(places));
    if (unit % value !== 0) continue;
    return widen(decimal(unit / value, places - decimalOf(divisor).scale), 0);
  }
  return undefined;
}

const quotientOperands = new WeakMap<Expression, [Expression, Expression]>();

/** Truncated to `scale` places. The result has fewer where they would all be zero. */
export function divide(left: Expression, right: Expression, scale: number): Expression {
  if (hasFloat(left, right)) return { kind: 'divide', type: FLOAT, left: toFloat(left), right: toFloat(right) };
  const reciprocal = exactReciprocal(right);
  if (reciprocal) return limitScale(multiply(left, reciprocal), scale);
  const quotient = trackQuotient(truncatedQuotient(left, right, scale), left, right);
  quotientOperands.set(quotient, [left, right]);
  return quotient;
}

function truncate(operand: Expression, scale: number): Expression {
  // Cutting a quotient is the same as dividing to fewer places at first.
  const operands = quotientOperands.get(operand);
  if (!operands) return trackTruncation(shorten(operand, scale, false), operand);
  const quotient = truncatedQuotient(...operands, scale);
  quotientOperands.set(quotient, operands);
  return isApproximate(operands[0]) ? trackTruncation(quotient, operand) : trackQuotient(quotient, ...operands);
}

/** Drops any places beyond `scale`, and adds none. */
export function limitScale(operand: Expression, scale: number): Expression {
  return decimalOf(operand).scale > scale ? truncate(operand, scale) : operand;
}

/** Gives exactly `scale` places, by truncation or half away from zero. The operand may be a float. */
export function rescale(operand: Expression, scale: number, round = false): Expression {
  if (operand.type.kind === 'float') {
    const type: ValueType = { kind: 'decimal', scale, bound: Number.POSITIVE_INFINITY };
    const rounding: Expression = { kind: 'literal', type: { kind: 'boolean' }, value: round };
    return { kind: 'intrinsic', type, name: 'floatToDecimal', operands: [operand, integer(scale), rounding] };
  }
  if (decimalOf(operand).scale <= scale) return widen(operand, scale);
  if (!round) return truncate(operand, scale);
  const approximate = isApproximate(operand) || quotientOperands.has(operand);
  return shorten(approximate ? limitScale(operand, scale + 1) : operand, scale, true);
}

export interface Fitting {
  round?: boolean;
  /** Drops high-order digits of a decimal field in silence. Otherwise overflow raises MCH1210. */
  wrap?: boolean;
}

function fitRange(value: Expression, type: DecimalType | IntegerType, wrap?: boolean): Expression {
  if (type.kind === 'integer') return check(value, ...integerRange(type), 'MCH1210');
  return wrap ? wrapDigits(value, type.digits) : checkDigits(value, type.digits);
}

/** The value as a field of `type` would hold it, ready for `store`. */
export function fit(operand: Expression, type: NumericType, { round, wrap }: Fitting = {}): Expression {
  if (type.kind !== 'float') return fitRange(rescale(operand, scaleOf(type), round), type, wrap);
  if (type.bytes === 8) return toFloat(operand);
  return { kind: 'intrinsic', type: FLOAT, name: 'toShortFloat', operands: [toFloat(operand)] };
}
