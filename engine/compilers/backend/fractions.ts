// A quotient that feeds further arithmetic is kept to as many as 63 digits, which needs bigints. Beside such a
// value we track the exact fraction that it approximates. When the value is finally cut to a few places, the
// fraction gives the same digits with small numbers, unless it falls exactly on one of those places.

import { decimalOf, divisionOperands, exactProduct, exactSum, integer, literalValue } from './arithmetic.ts';
import type { Expression } from './ir.ts';
import { isPure } from './walk.ts';

export interface Fraction {
  numerator: Expression;
  denominator: Expression;
  /** At least the distance between the fraction and the value. */
  error: number;
}

const ONE = integer(1);

/** Past this the fraction needs bigints too, and its code grows for nothing. */
const MAX_DENOMINATOR = 1e24;

const fractions = new WeakMap<Expression, Fraction>();

export function isApproximate(value: Expression): boolean {
  return fractions.has(value);
}

function fractionOf(value: Expression): Fraction {
  return fractions.get(value) ?? { numerator: value, denominator: ONE, error: 0 };
}

function track(value: Expression, fraction: Fraction): Expression {
  if (value.kind === 'literal' && literalValue(fraction.denominator) === 1) return value;
  if (decimalOf(fraction.denominator).bound <= MAX_DENOMINATOR) fractions.set(value, fraction);
  return value;
}

function magnitude(value: Expression): number {
  const { bound, scale } = decimalOf(value);
  return bound / 10 ** scale;
}

export function trackSum(
  value: Expression,
  operator: 'add' | 'subtract',
  left: Expression,
  right: Expression,
): Expression {
  if (value === left || (!isApproximate(left) && !isApproximate(right))) return value;
  const [first, second] = [fractionOf(left), fractionOf(right)];
  return track(value, {
    numerator: exactSum(
      operator,
      exactProduct(first.numerator, second.denominator),
      exactProduct(second.numerator, first.denominator),
    ),
    denominator: exactProduct(first.denominator, second.denominator),
    error: first.error + second.error,
  });
}

export function trackProduct(value: Expression, left: Expression, right: Expression): Expression {
  if (value === left || value === right || (!isApproximate(left) && !isApproximate(right))) return value;
  const [first, second] = [fractionOf(left), fractionOf(right)];
  return track(value, {
    numerator: exactProduct(first.numerator, second.numerator),
    denominator: exactProduct(first.denominator, second.denominator),
    error: first.error * magnitude(right) + second.error * magnitude(left) + first.error * second.error,
  });
}

/** The divisor is taken as the value that it is, not as the fraction that it may approximate. */
export function trackQuotient(value: Expression, left: Expression, right: Expression): Expression {
  const { numerator, denominator, error } = fractionOf(left);
  const smallestDivisor = literalValue(right) ? magnitude(right) : 10 ** -decimalOf(right).scale;
  return track(value, {
    numerator,
    denominator: exactProduct(denominator, right),
    error: error / smallestDivisor + 10 ** -decimalOf(value).scale,
  });
}

/** `truncated` is `operand` cut to fewer places. Gives it a quicker form if there is one. */
export function trackTruncation(truncated: Expression, operand: Expression): Expression {
  const fraction = fractions.get(operand);
  if (!fraction) return truncated;
  const { scale } = decimalOf(truncated);
  const [left, right] = divisionOperands(fraction.numerator, fraction.denominator, scale);
  // With a remainder, the fraction is at least 1/denominator of a place from either neighbour.
  const decisive = fraction.error * 10 ** scale * decimalOf(right).bound < 0.5;
  const worthwhile = truncated.kind !== 'literal' && scale <= MAX_QUICK_SCALE;
  if (decisive && worthwhile && isPure(left) && isPure(right)) {
    return { kind: 'fraction', type: truncated.type, left, right, otherwise: truncated };
  }
  return track(truncated, { ...fraction, error: fraction.error + 10 ** -scale });
}

/** More places than this put the numerator past 2^53 anyway. */
const MAX_QUICK_SCALE = 15;
