// Exact decimal operations. Each result carries a bound, so the emitter knows where plain numbers will do.

import * as exact from '../../values/decimal.ts';
import type { ArithmeticOperator, DecimalValue, Expression } from './ir.ts';

export function decimalType(digits: number, scale: number): DecimalValue {
  return { kind: 'decimal', scale, bound: 10 ** digits - 1 };
}

export function decimalOf({ type }: Expression): DecimalValue {
  if (type.kind !== 'decimal') throw new TypeError(`Expected a decimal, not ${type.kind}.`);
  return type;
}

export function decimal(value: exact.Scaled, scale: number): Expression {
  return { kind: 'literal', type: { kind: 'decimal', scale, bound: Math.abs(Number(value)) }, value };
}

export function integer(value: exact.Scaled): Expression {
  return decimal(value, 0);
}

/** The scaled integer of a decimal literal. */
export function literalValue(expression: Expression): exact.Scaled | undefined {
  if (expression.kind !== 'literal' || expression.type.kind !== 'decimal') return undefined;
  return expression.value as exact.Scaled;
}

/** The same scaled integer with its decimal point elsewhere. */
export function movePoint(operand: Expression, scale: number): Expression {
  const type = { ...decimalOf(operand), scale };
  if (decimalOf(operand).scale === scale) return operand;
  return operand.kind === 'literal' ? { ...operand, type } : { kind: 'retype', type, operand };
}

export function exactProduct(left: Expression, right: Expression): Expression {
  const scale = decimalOf(left).scale + decimalOf(right).scale;
  if (literalValue(left) === 1) return movePoint(right, scale);
  if (literalValue(right) === 1) return movePoint(left, scale);
  return operate('multiply', left, right, scale, decimalOf(left).bound * decimalOf(right).bound);
}

export function exactSum(operator: 'add' | 'subtract', first: Expression, second: Expression): Expression {
  const [left, right] = align(first, second);
  if (literalValue(right) === 0) return left;
  return operate(operator, left, right, decimalOf(left).scale, decimalOf(left).bound + decimalOf(right).bound);
}

const FOLDS = { add: exact.add, subtract: exact.subtract, multiply: exact.multiply };

function operate(
  operator: ArithmeticOperator,
  left: Expression,
  right: Expression,
  scale: number,
  bound: number,
): Expression {
  const [first, second] = [literalValue(left), literalValue(right)];
  if (first !== undefined && second !== undefined) return decimal(FOLDS[operator](first, second), scale);
  return { kind: 'arithmetic', type: { kind: 'decimal', scale, bound }, operator, left, right };
}

/** Adds decimal places; never drops any. */
export function widen(operand: Expression, scale: number): Expression {
  const places = scale - decimalOf(operand).scale;
  return places <= 0 ? operand : exactProduct(operand, decimal(exact.powerOfTen(places), places));
}

export function align(left: Expression, right: Expression): [Expression, Expression] {
  return [widen(left, decimalOf(right).scale), widen(right, decimalOf(left).scale)];
}

/** Two integers whose quotient is `left / right` as a scaled integer of the given scale. */
export function divisionOperands(left: Expression, right: Expression, scale: number): [Expression, Expression] {
  const dividend = widen(left, scale + decimalOf(right).scale);
  return [dividend, widen(right, decimalOf(dividend).scale - scale)];
}

export function truncatedQuotient(first: Expression, second: Expression, scale: number): Expression {
  const [left, right] = divisionOperands(first, second, scale);
  const [dividend, divisor] = [literalValue(left), literalValue(right)];
  if (dividend !== undefined && divisor) return decimal(exact.divide(dividend, divisor), scale);
  const bound = decimalOf(left).bound / (divisor ? Math.abs(Number(divisor)) : 1);
  return { kind: 'divide', type: { kind: 'decimal', scale, bound }, left, right };
}

/** What is left when `second` is taken from `first` a whole number of times. It has the sign of `first`. */
export function remainder(first: Expression, second: Expression): Expression {
  const [left, right] = align(first, second);
  const bound = Math.min(decimalOf(left).bound, decimalOf(right).bound);
  return { kind: 'remainder', type: { ...decimalOf(left), bound }, left, right };
}

export function shorten(operand: Expression, scale: number, round: boolean): Expression {
  const from = decimalOf(operand);
  const value = literalValue(operand);
  if (value !== undefined) return decimal(exact.rescale(value, from.scale, scale, round), scale);
  const bound = from.bound / 10 ** (from.scale - scale) + (round ? 1 : 0);
  return { kind: 'shorten', type: { kind: 'decimal', scale, bound }, operand, round };
}

/** Bounds are worked out in floating point, so one past 2^53 is trusted only with this margin. */
const BOUND_MARGIN = 1.000001;

function provablyAtMost(bound: number, limit: exact.Scaled): boolean {
  return typeof limit === 'number' ? Math.floor(bound) <= limit : bound * BOUND_MARGIN <= limit;
}

/** Raises `fault` unless the scaled integer lies in the range. Costs nothing where it provably does. */
export function check(operand: Expression, lowest: exact.Scaled, highest: exact.Scaled, fault: string): Expression {
  const type = decimalOf(operand);
  const value = literalValue(operand);
  if (value !== undefined && value >= lowest && value <= highest) return operand;
  if (provablyAtMost(type.bound, highest) && provablyAtMost(type.bound, -lowest)) return operand;
  const bound = Math.min(type.bound, Math.max(Math.abs(Number(lowest)), Math.abs(Number(highest))));
  return { kind: 'check', type: { ...type, bound }, operand, lowest, highest, fault };
}

export function checkDigits(operand: Expression, digits: number, fault = 'MCH1210'): Expression {
  const highest = exact.subtract(exact.powerOfTen(digits), 1);
  return check(operand, -highest, highest, fault);
}

/** Drops the digits above the low `digits`. */
export function wrapDigits(operand: Expression, digits: number): Expression {
  const type = decimalOf(operand);
  const modulus = exact.powerOfTen(digits);
  if (provablyAtMost(type.bound, exact.subtract(modulus, 1))) return operand;
  const right = decimal(modulus, type.scale);
  return { kind: 'remainder', type: decimalType(digits, type.scale), left: operand, right };
}
